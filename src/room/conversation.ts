import { messageOf } from '../common/errors';
import type { Call } from '../ledger/call';
import type { AgentProfile } from '../ledger/folds/roster';
import type { Place } from '../ledger/verbs';
import { AgentHost, obstacleOf, type Remedy } from './agent-host';
import { agentAuthor, OWNER, QUIPU } from './authors';
import { partOf } from './ids';
import type { RoomParts } from './parts';
import { NEVER_SENT } from './recovery';
import type { TurnRequest } from './turn/context';
import { repeatFailedTurns } from './turn/failed-turns';
import { Grants } from './turn/grants';
import { Prompter } from './turn/prompter';
import { lastSession } from './turn/session';
import { Turn } from './turn/turn';
import { TurnQueue } from './turn/turn-queue';
import type { AgentState } from './views';

/** Runs the turns of one scope, one at a time, on its agent. */
export class Conversation {
  readonly scope: string;
  readonly agent: AgentProfile;
  readonly #parts: RoomParts;
  readonly #host: AgentHost;
  readonly #grants = new Grants();
  readonly #queue = new TurnQueue();
  readonly #prompter: Prompter;
  #turn: Turn | undefined;

  constructor(scope: string, agent: AgentProfile, parts: RoomParts, onDidChange: () => void) {
    this.scope = scope;
    this.agent = agent;
    this.#parts = parts;
    this.#prompter = new Prompter(parts);
    this.#host = new AgentHost({
      type: agent.type,
      parts,
      previousSession: async () => (await lastSession(parts.ledger, scope))?.patch.sessionId,
      choices: () => parts.state.scopes.get(scope)?.choices ?? {},
      onDidChange,
    });
  }

  get agentState(): AgentState {
    return this.#host.state;
  }

  enqueue(request: TurnRequest): void {
    // With no turn running, any messages in the queue were waiting for this very answer.
    const isAnswer = request.after === 'approval' || request.after === 'denial';
    this.#queue.add(request, { isFirst: isAnswer && !this.#turn });
    this.proceed();
  }

  /** Gives a queued message another text, or drops it. */
  async changeQueued(turn: string, text: string | undefined): Promise<void> {
    const { ledger } = this.#parts;
    try {
      await this.#queue.change(turn, async (request) => {
        const draft = {
          author: OWNER,
          channel: this.scope,
          artifact: turn,
          causes: [request.cause],
        };
        if (text === undefined) {
          await ledger.commit({ ...draft, verb: 'message.dropped', patch: {} });
          return undefined;
        }
        if (text.trim() === '' && !request.attachments?.length) {
          throw new Error('The message is empty.');
        }
        const cause = await ledger.commit({ ...draft, verb: 'message.edited', patch: { text } });
        return { ...request, text, cause };
      });
    } finally {
      this.proceed();
    }
  }

  async choose(picker: string, value: string): Promise<void> {
    const { agent } = await this.#host.connect();
    await agent.choose(picker, value);
  }

  /** Runs a turn for a call that was allowed late, unless one before it makes the call anyway. */
  resume(request: TurnRequest, call: Call): void {
    this.#grants.add(request.cause, call);
    this.enqueue(request);
  }

  /** Whether the agent is ready. If it is not, `agentState` says why. */
  start(remedy?: Remedy): Promise<boolean> {
    return this.#host.connect(remedy).then(
      () => true,
      () => false,
    );
  }

  /** A new process also picks up a changed setting or a sign-in that was made elsewhere. */
  async retry(remedy?: Remedy): Promise<void> {
    if (this.#turn && !this.#turn.hasEnded) {
      throw new Error(`${this.agent.name} is in the middle of a turn. Stop it first.`);
    }
    await this.#host.release();
    const isReady = await this.start(remedy);
    const requests = isReady ? await repeatFailedTurns(this.#parts.ledger, this.scope) : [];
    if (!this.#turn) {
      requests.forEach((request) => this.enqueue(request));
    }
  }

  async stop(place: Place): Promise<void> {
    this.#turn?.stop(place);
    this.#host.cancelStart();
    this.#grants.expire({ except: [] });
    await this.#parts.approvals.cancel(this.scope, 'The turn was stopped.');
  }

  fail(detail: string): void {
    this.#turn?.fail(detail);
  }

  async releaseIfIdle(): Promise<void> {
    if (!this.#turn && this.#host.state.state === 'ready') {
      await this.#host.release();
    }
  }

  /** Ends every turn without waiting for the agent, then its processes. Open requests stay open. */
  close(outcome: 'stopped' | 'interrupted'): Promise<void> {
    this.#turn?.end({ outcome });
    for (const { id, cause } of this.#queue.remove(() => true).filter(({ after }) => !after)) {
      this.#parts.ledger.append({
        author: QUIPU,
        channel: this.scope,
        artifact: id,
        verb: 'turn.ended',
        patch: { outcome, detail: NEVER_SENT },
        causes: [cause],
      });
    }
    return this.#host.release();
  }

  /** Starts the next turn, if one may start. */
  proceed(): void {
    const { state, closing } = this.#parts;
    this.#queue.remove(({ after, cause }) => after === 'approval' && !this.#grants.has(cause));
    const hasOpenRequest = [...state.openApprovals.values()].some(
      ({ scope }) => scope === this.scope,
    );
    const request =
      this.#turn || closing.aborted ? undefined : this.#queue.next({ hasOpenRequest });
    if (!request) {
      return;
    }
    const setting = { scope: this.scope, agent: agentAuthor(this.agent.id), grants: this.#grants };
    const turn = new Turn(this.#parts, setting, request);
    this.#turn = turn;
    void this.#run(turn, request)
      .catch((error: unknown) => this.#onFailure(turn, error))
      .catch((error: unknown) => this.#parts.log.warn(messageOf(error)))
      .finally(() => {
        this.#turn = undefined;
        this.proceed();
      });
  }

  async #run(turn: Turn, request: TurnRequest): Promise<void> {
    const [session] = await Promise.all([this.#host.connect(), this.#parts.ledger.flush()]);
    const followUp = await this.#prompter.prompt(turn, request, session);
    if (followUp) {
      this.#queue.add(followUp, { isFirst: true });
    }
    // A grant outlives a failed turn, for the retry, but not one in which the agent passed it up.
    this.#grants.expire({ except: this.#queue.causes });
  }

  async #onFailure(turn: Turn, error: unknown): Promise<void> {
    if (turn.hasEnded) {
      return;
    }
    const obstacle = obstacleOf(error);
    turn.fail(obstacle.message);
    const withdrawn = this.#parts.approvals.cancel(this.scope, 'The turn failed.', (approval) =>
      approval.startsWith(partOf(turn.writer.turn, 'call')),
    );
    // Some agents notice only at the first prompt that nobody is signed in.
    await Promise.all([withdrawn, obstacle.kind === 'signedOut' && this.#host.release(obstacle)]);
  }
}
