import { messageOf } from '../../common/errors';
import { partOf } from '../../ledger/artifacts';
import { obstacleOf, type AgentHost } from '../agent-host';
import { agentAuthor } from '../authors';
import type { RoomParts } from '../parts';
import { agentOf, currentScope } from '../team/lookup';
import type { TurnRequest } from './context';
import { Dozer } from './dozer';
import { Grants } from './grants';
import { fireRequest, mailRequest } from './own-prompts';
import { Prompter } from './prompter';
import type { Session } from './session';
import { Turn } from './turn';
import { TurnQueue } from './turn-queue';

/** Decides which turn of a conversation is next, and runs it. There is never more than one. */
export class TurnRunner {
  readonly grants = new Grants();
  readonly queue = new TurnQueue();
  readonly dozer: Dozer;
  readonly #parts: RoomParts;
  readonly #scope: string;
  readonly #host: AgentHost;
  readonly #prompter: Prompter;
  #turn: Turn | undefined;
  /** The session in whose process a subagent from a guest's turn may still be at work. */
  #lent: Session | undefined;

  constructor(parts: RoomParts, scope: string, host: AgentHost) {
    this.#parts = parts;
    this.#scope = scope;
    this.#host = host;
    this.#prompter = new Prompter(parts);
    this.dozer = new Dozer(parts, host, () => this.#turn !== undefined);
  }

  /** It may have ended, and only wait for the agent to let go. */
  get turn(): Turn | undefined {
    return this.#turn;
  }

  /** Starts the next turn, if one may start. */
  proceed(): void {
    const { state, closing, log } = this.#parts;
    const { queue, grants } = this;
    const scope = this.#scope;
    queue.remove(({ after, cause }) => after === 'approval' && !grants.has(cause));
    if (this.#turn || closing.aborted || queue.isHeld) {
      return;
    }
    const hasOpenRequest = [...state.openApprovals.values()].some((open) => open.scope === scope);
    const request =
      queue.next({ hasOpenRequest }) ??
      (hasOpenRequest ? undefined : (this.#mail() ?? this.#fires()));
    this.dozer.restart();
    if (!request) {
      return;
    }
    const agent = agentAuthor(agentOf(state, scope).id);
    const turn = new Turn(this.#parts, { scope, agent, grants, guest: request.guest }, request);
    this.#turn = turn;
    void this.#run(turn, request)
      .catch((error: unknown) => this.#onFailure(turn, error))
      .catch((error: unknown) => log.warn(messageOf(error)))
      .finally(() => {
        this.#lent = turn.guest && turn.mayHaveDelegated ? this.#host.session : this.#lent;
        this.#turn = undefined;
        this.proceed();
      });
  }

  /** No turn starts during the task. */
  async holding<Value>(task: () => Promise<Value>): Promise<Value> {
    try {
      return await this.queue.holding(task);
    } finally {
      this.proceed();
    }
  }

  /** Proceeds once the agent is ready, and answers whether it is. */
  proceedAfter(connecting: Promise<unknown>): Promise<boolean> {
    return connecting.then(
      () => {
        this.proceed();
        return true;
      },
      () => false,
    );
  }

  /** Messages are handed over only to a live process, so that a failed start loses none. */
  #mail(): TurnRequest | undefined {
    const { state, post } = this.#parts;
    const { id } = agentOf(state, this.#scope);
    const letters = post.dueFor(id);
    const isCurrent = currentScope(state, id)?.scope === this.#scope;
    return letters.length > 0 && isCurrent && this.#wake()
      ? mailRequest(letters, this.#parts.ledger.home)
      : undefined;
  }

  #fires(): TurnRequest | undefined {
    const watches = this.#parts.watches.dueIn(this.#scope);
    return watches.length > 0 && this.#wake()
      ? fireRequest(watches, this.#parts.ledger.home)
      : undefined;
  }

  /** Whether the agent has a live process. One that dozes gets one, and then proceeds. */
  #wake(): boolean {
    const host = this.#host;
    if (host.isRunning && !host.session) {
      void this.proceedAfter(host.connect());
    }
    return host.session !== undefined;
  }

  async #run(turn: Turn, request: TurnRequest): Promise<void> {
    // That subagent's calls could not be told from this turn's, so the agent resumes in a new process.
    if (this.#lent && !request.guest) {
      await this.#host.doze((session) => session === this.#lent);
      this.#lent = undefined;
      turn.signal.throwIfAborted();
    }
    const [session] = await Promise.all([this.#host.connect(), this.#parts.ledger.flush()]);
    const followUp = await this.#prompter.prompt(turn, request, session);
    if (followUp) {
      this.queue.add(followUp, { isFirst: true });
    }
    // A grant outlives a failed turn, for the retry, but not one in which the agent passed it up.
    this.grants.expire({ except: this.queue.causes });
  }

  async #onFailure(turn: Turn, error: unknown): Promise<void> {
    if (turn.hasEnded) {
      return;
    }
    const obstacle = obstacleOf(error);
    turn.fail(obstacle.message);
    const withdrawn = this.#parts.approvals.cancel(this.#scope, 'The turn failed.', (approval) =>
      approval.startsWith(partOf(turn.writer.turn, 'call')),
    );
    // Some agents notice only at the first prompt that nobody is signed in.
    await Promise.all([withdrawn, obstacle.kind === 'signedOut' && this.#host.release(obstacle)]);
  }
}
