import { setTimeout as sleep } from 'node:timers/promises';
import { deferred } from '../../common/deferred';
import { compare } from '../../ledger/folds/order';
import type { EndingRow, Row } from '../../ledger/folds/rows';
import type { SharedRoom } from '../../room/remote/shared-room';
import type { AgentState, Obstacle, RoomView, TranscriptChange } from '../../room/views';
import type { Invocation } from '../command';
import type { Interruptions } from '../interruptions';
import { Approver } from './approver';
import { describeObstacle } from './obstacle';
import { Printer } from './printer';
import { offerRemedy, repeatsDeclined } from './remedy';

/** How long a command that must quit waits for the holder to hear that its turn should stop. */
const LAST_WORD_MS = 10_000;

type ExchangeOptions = Invocation & {
  room: SharedRoom;
  scope: string;
  interruptions: Interruptions;
};

/**
 * One message and the turn that answers it, with any in which Quipu goes on after a denial. Rows of
 * other turns are neither shown nor settled.
 */
export class Exchange {
  readonly #options: ExchangeOptions;
  readonly #printer: Printer;
  readonly #approver: Approver;
  readonly #done = new AbortController();
  /** Aborts when no question is worth asking any more. */
  readonly #questions: AbortSignal;
  /** Rejects when the turn's ending cannot be waited for. */
  readonly #broken = deferred<never>();
  #ending = deferred<EndingRow>();
  /** Undefined while a retry has been asked for, and its turn has not appeared yet. */
  #turn: string | undefined = '';
  #sending: Promise<void> | undefined;
  /** Over a socket, the first rows of a turn can be handled before the answer that names it. */
  #early: TranscriptChange[][] | undefined;
  /** All the messages that have waited in the conversation, this one's perhaps among them. */
  readonly #queued = new Set<string>();
  /** The room's trouble lasts until a write succeeds, and the message may be the first to try. */
  #earlierTrouble: string | undefined;
  #hasMail = false;
  #agent: AgentState | undefined;
  #obstacle: Obstacle | undefined;

  constructor(options: ExchangeOptions) {
    const { room, output, folder, flags, interruptions } = options;
    this.#options = options;
    this.#questions = AbortSignal.any([interruptions.stop, interruptions.quit, this.#done.signal]);
    this.#printer = new Printer(output, folder);
    const allowsAll = flags.has('yes');
    this.#approver = new Approver({ room, output, folder, allowsAll, signal: this.#questions });
  }

  /** Resolves if the agent replied, and otherwise rejects with why not. */
  async run(text: string): Promise<void> {
    const { room, interruptions } = this.#options;
    const { stop, quit } = interruptions;
    stop.addEventListener('abort', () => this.#stop(), { signal: this.#done.signal });
    quit.addEventListener('abort', () => {
      this.#broken.reject(new Error(`The turn was interrupted by ${String(quit.reason)}.`));
    });
    try {
      await Promise.race([this.#converse(text), this.#broken.promise]);
    } finally {
      this.#done.abort();
      // The holder ends its turn by closing the room. A client's would run on.
      if (quit.aborted && !room.isHolder) {
        const deadline = sleep(LAST_WORD_MS, undefined, { ref: false });
        await Promise.race([this.#withdraw().catch(() => undefined), deadline]);
      }
    }
  }

  async #converse(text: string): Promise<void> {
    const { room, scope, output, interruptions } = this.#options;
    this.#earlierTrouble = room.view.trouble;
    room.watchRoom((view) => this.#onView(view));
    await room.watchTranscript(scope, (changes) => this.#onChanges(changes));
    if (interruptions.stop.aborted || interruptions.quit.aborted) {
      throw new Error('Interrupted before the message was sent.');
    }
    this.#sending = this.#send(text);
    await this.#sending;
    let ending = await this.#ending.promise;
    while (ending.outcome === 'failed') {
      ending = await this.#recover(ending);
    }
    if (ending.outcome !== 'replied') {
      throw new Error(`The turn was ${ending.outcome}.`);
    }
    if (ending.detail) {
      output.note(ending.detail);
    }
  }

  async #send(text: string): Promise<void> {
    const { room, scope } = this.#options;
    const early: TranscriptChange[][] = [];
    this.#early = early;
    this.#turn = (await room.run({ type: 'send', scope, text, place: 'terminal' })).turn;
    this.#early = undefined;
    this.#earlierTrouble = undefined;
    this.#onTrouble(room.view.trouble);
    early.forEach((changes) => this.#onChanges(changes));
  }

  /** Offers a remedy for each obstacle, and answers with how the turn ends when tried again. */
  async #recover(failure: EndingRow): Promise<EndingRow> {
    const { room, scope, output, folder } = this.#options;
    const othersWait = this.#hasMail || [...this.#queued].some((turn) => turn !== this.#turn);
    if (!this.#obstacle && !othersWait) {
      // An agent that fails in mid-turn shows its obstacle only once its process has gone.
      await room.run({ type: 'closeAgent', scope, place: 'terminal' });
    }
    if (!this.#obstacle) {
      throw new Error(failure.detail ?? 'The turn failed.');
    }
    this.#turn = undefined;
    this.#ending = deferred();
    for (let obstacle = this.#obstacle; ; obstacle = this.#agent.obstacle) {
      const remedy = await offerRemedy(obstacle, {
        scope,
        output,
        folder,
        signal: this.#questions,
      });
      if (!remedy) {
        throw new Error(describeObstacle(obstacle));
      }
      await room.run(remedy);
      if (this.#agent?.state !== 'blocked') {
        break;
      }
      if (repeatsDeclined(this.#agent.obstacle, remedy)) {
        throw new Error(this.#agent.obstacle.message);
      }
    }
    if (this.#agent?.state !== 'ready') {
      throw new Error('The start was cancelled.');
    }
    this.#obstacle = undefined;
    return this.#ending.promise;
  }

  #stop(): void {
    this.#options.output.note('Stopping. Press Ctrl-C again not to wait for the agent.');
    this.#withdraw().catch(this.#broken.reject);
  }

  /** While the message is queued, the turn that runs is somebody else's, and must go on. */
  async #withdraw(): Promise<void> {
    const { room, scope } = this.#options;
    if (!this.#sending) {
      return;
    }
    await this.#sending;
    await room
      .run({ type: 'dropQueued', scope, turn: this.#turn ?? '' })
      .catch(() => room.run({ type: 'stop', scope, place: 'terminal' }));
  }

  #onView({ agents, ruleProblems, trouble }: RoomView): void {
    if (this.#done.signal.aborted) {
      return;
    }
    this.#onTrouble(trouble);
    this.#printer.showWarnings(ruleProblems);
    const { room, scope } = this.#options;
    const conversation = agents
      .flatMap((agent) => agent.conversations)
      .find((each) => each.scope === scope);
    conversation?.queue.forEach(({ turn }) => this.#queued.add(turn));
    this.#hasMail ||=
      !room.isHolder && agents.some(({ current, mail }) => current === scope && mail.waiting > 0);
    this.#agent = conversation?.agent;
    if (this.#agent?.state === 'blocked') {
      this.#obstacle = this.#agent.obstacle;
    } else if (this.#agent) {
      this.#printer.showAgent(this.#agent);
    }
  }

  #onTrouble(trouble: string | undefined): void {
    if (trouble && trouble !== this.#earlierTrouble) {
      // The ending is a record too, so it will not come.
      this.#broken.reject(
        new Error(`The turn was ended, because it cannot be recorded. ${trouble}`),
      );
    }
  }

  /** A batch is in no order, and what is printed cannot be moved: older rows must be done first. */
  #onChanges(changes: TranscriptChange[]): void {
    if (this.#early) {
      this.#early.push(changes);
      return;
    }
    for (const { rows } of changes.filter((change) => change.type === 'reset')) {
      this.#catchUp(rows);
    }
    for (const { id, text } of changes.filter((change) => change.type === 'text')) {
      this.#printer.showText(id, text);
    }
    const rows = changes.filter((change) => change.type === 'row').map(({ row }) => row);
    rows.sort((a, b) => compare(a.position, b.position)).forEach((row) => this.#onRow(row));
  }

  /** After the room has changed hands. To allow a call of a turn that is over would start another. */
  #catchUp(rows: Row[]): void {
    const isOver = rows.some((row) => row.kind === 'ending' && row.turn === this.#turn);
    const kinds = isOver ? ['reply', 'ending'] : ['message', 'reply', 'tool', 'question'];
    rows.filter(({ kind }) => kinds.includes(kind)).forEach((row) => this.#onRow(row));
  }

  #onRow(row: Row): void {
    // A retry opens with a notice, on the artifact of its turn.
    this.#turn ??= row.kind === 'notice' ? row.id : undefined;
    if (!this.#turn || turnOf(row.id) !== turnOf(this.#turn)) {
      return;
    }
    this.#printer.showRow(row);
    if (row.kind === 'tool' && row.approval) {
      this.#approver.consider(row.approval).catch(this.#broken.reject);
    } else if (row.kind === 'question' && row.status === 'open') {
      const { room, scope } = this.#options;
      // It fails only if the agent has stopped waiting, or the room's trouble ends the turn.
      room.run({ type: 'answer', scope, question: row.id }).catch(() => undefined);
    } else if (row.kind === 'message' && row.isDropped) {
      this.#broken.reject(new Error('The message was dropped before its turn came.'));
    } else if (row.kind === 'ending' && row.next && !this.#options.interruptions.stop.aborted) {
      this.#turn = row.next;
    } else if (row.kind === 'ending') {
      this.#ending.resolve(row);
    }
  }
}

/** What `turn:<id>`, `call:<id>/3` and the turn's other artifacts have in common. */
function turnOf(artifact: string): string | undefined {
  return artifact.split(/[:/]/)[1];
}
