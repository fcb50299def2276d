import type { AgentSite } from '../../agents/contract';
import type { Author, Ledger, Receipt, Statement } from '../../ledger/ledger';
import type { Hash } from '../../ledger/record';
import { OWNER, QUIPU } from '../authors';
import { newIdOf } from '../ids';
import type { RoomState } from '../room-state';
import { runShell } from './shell-run';

const SEGMENT_MS = 100;

interface Order {
  scope: string;
  command: string;
  folder: string;
}

interface Running {
  cancel: AbortController;
  done: Promise<void>;
}

/** The commands that the owner runs with `!`. They are the owner's own, so no rule judges them. */
export class Shells {
  readonly #running = new Map<string, Running>();

  constructor(
    private readonly ledger: Ledger,
    private readonly state: RoomState,
    private readonly site: AgentSite,
  ) {}

  /** Answers with the id of its row, once the command is on record. */
  async start(order: Order, closing: AbortSignal): Promise<string> {
    const { scope, command } = order;
    if (command.trim() === '') {
      throw new Error('Write a command after the "!".');
    }
    const id = `shell:${newIdOf(this.ledger.home)}`;
    const started = await this.ledger.commit({
      author: OWNER,
      channel: scope,
      artifact: id,
      verb: 'shell.started',
      patch: { command },
      causes: [],
      effect: 'external',
    });
    closing.throwIfAborted();
    const cancel = new AbortController();
    const done = this.#run({ ...order, id, started }, cancel.signal);
    this.#running.set(id, { cancel, done: done.finally(() => this.#running.delete(id)) });
    return id;
  }

  /** Cancels it if it still runs. Either way its result goes with no prompt. */
  async discard(scope: string, id: string): Promise<void> {
    await this.#end(id, 'cancelled');
    await this.state.caughtUp();
    const shell = this.state.openShells.get(id);
    if (shell?.scope === scope) {
      const draft = { author: OWNER, channel: scope, artifact: id, causes: [shell.position.hash] };
      await this.ledger.commit({ ...draft, verb: 'shell.discarded', patch: {} });
      await this.state.caughtUp();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((id) => this.#end(id, 'interrupted')));
  }

  async #end(id: string, outcome: 'cancelled' | 'interrupted'): Promise<void> {
    const running = this.#running.get(id);
    running?.cancel.abort(outcome);
    await running?.done;
  }

  async #run(
    { id, scope, command, folder, started }: Order & { id: string; started: Hash },
    cancel: AbortSignal,
  ): Promise<void> {
    const append = (author: Author, statement: Statement): Receipt =>
      this.ledger.append({ ...statement, author, channel: scope, artifact: id, causes: [started] });
    let offset = 0;
    let unrecorded = '';
    function recordOutput(): void {
      if (unrecorded !== '') {
        append(QUIPU, { verb: 'shell.printed', patch: { offset, text: unrecorded } });
        offset += unrecorded.length;
        unrecorded = '';
      }
    }

    const timer = setInterval(recordOutput, SEGMENT_MS);
    const end = await runShell(
      command,
      { ...this.site, folder },
      cancel,
      (text) => (unrecorded += text),
    );
    clearInterval(timer);
    recordOutput();
    append(QUIPU, { verb: 'shell.ended', patch: end });
    if (end.outcome !== 'exited') {
      append(QUIPU, { verb: 'shell.discarded', patch: {} });
    }
    // The room reports a failed write, and the ledger tries it again.
    await this.ledger.flush().catch(() => undefined);
  }
}
