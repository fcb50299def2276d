import { messageOf } from '../common/errors';
import type { AgentIdentity } from '../ledger/agent';
import { partOf } from '../ledger/artifacts';
import type { Call } from '../ledger/call';
import type { Place } from '../ledger/verbs';
import { AgentHost, obstacleOf } from './agent-host';
import { agentAuthor } from './authors';
import type { RoomParts } from './parts';
import type { Remedy } from './start-session';
import type { Session } from './turn/session';
import { agentOf, currentScope, member } from './team/lookup';
import { preference } from './team/preferences';
import type { TurnRequest } from './turn/context';
import { repeatFailedTurns } from './turn/failed-turns';
import { Grants } from './turn/grants';
import { fireRequest, mailRequest, registrationRequest } from './turn/own-prompts';
import { Prompter } from './turn/prompter';
import { recordChange, recordUnsent } from './turn/queued-messages';
import { Turn } from './turn/turn';
import { TurnQueue } from './turn/turn-queue';
import type { AgentState } from './views';

/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs the turns of one scope, one at a time, on its agent. */
export class Conversation {
  readonly scope: string;
  readonly #parts: RoomParts;
  readonly #host: AgentHost;
  readonly #grants = new Grants();
  readonly #queue = new TurnQueue();
  readonly #prompter: Prompter;
  #turn: Turn | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(scope: string, parts: RoomParts, onDidChange: () => void) {
    this.scope = scope;
    this.#parts = parts;
    this.#prompter = new Prompter(parts);
    this.#host = new AgentHost(parts, scope, onDidChange);
  }

  get agent(): AgentIdentity {
    return agentOf(this.#parts.state, this.scope);
  }

  get agentState(): AgentState {
    return this.#host.state;
  }

  get isRunning(): boolean {
    return this.#host.isRunning;
  }

  /** Whether its agent has been started since the room opened. */
  get hasEverRun(): boolean {
    return this.#host.hasEverRun;
  }

  /** Absent while the agent has no process. */
  get session(): Session | undefined {
    return this.#host.session;
  }

  get turn(): Turn | undefined {
    return this.#turn?.hasEnded ? undefined : this.#turn;
  }

  enqueue(request: TurnRequest): void {
    // With no turn running, any messages in the queue were waiting for this very answer.
    const isAnswer = request.after === 'approval' || request.after === 'denial';
    this.#queue.add(request, { isFirst: isAnswer && !this.#turn });
    this.proceed();
  }

  /** Gives a queued message another text, or drops it. */
  changeQueued(turn: string, text: string | undefined): Promise<void> {
    return this.#holdingQueue(() =>
      this.#queue.change(turn, (request) =>
        recordChange(this.#parts.ledger, this.scope, request, text),
      ),
    );
  }

  /** Rejects with what keeps the agent from starting. */
  connect(): Promise<Session> {
    return this.#host.connect();
  }

  async choose(picker: string, value: string): Promise<void> {
    const { agent } = await this.#host.connect();
    this.proceed();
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
      () => {
        this.proceed();
        return true;
      },
      () => false,
    );
  }

  /** A new process also picks up a changed setting or a sign-in that was made elsewhere. */
  retry(remedy?: Remedy): Promise<void> {
    return this.#relaunch(remedy, () => repeatFailedTurns(this.#parts.ledger, this.scope));
  }

  /** A new process gets a new token and the standing instructions, if need be in a turn. */
  register(): Promise<void> {
    const { head } = member(this.#parts.state, this.agent.id);
    return this.#relaunch({}, () =>
      this.session?.agent.hasSystemChannel ? [] : [registrationRequest(head)],
    );
  }

  /** Runs a task before which all turns have ended, and during which none starts. */
  async betweenTurns<Value>(task: () => Promise<Value>): Promise<Value> {
    if (this.turn || this.#queue.causes.length > 0) {
      throw new Error(`${this.agent.name} is in the middle of a turn. Stop it first.`);
    }
    return this.#holdingQueue(task);
  }

  /** Leaves the session, and what was asked or granted in it. A running agent starts another. */
  async forget(): Promise<void> {
    const { isRunning } = this;
    this.#grants.expire({ except: [] });
    await this.#host.release();
    await this.#parts.approvals.cancel(this.scope, 'The conversation was rewound.');
    if (isRunning) {
      void this.start();
    }
  }

  async stop(place: Place): Promise<void> {
    this.#turn?.stop(place);
    this.#host.cancelStart();
    this.#grants.expire({ except: [] });
    await this.#parts.approvals.cancel(this.scope, 'The turn was stopped.');
  }

  /** Stops the turn and ends the agent's processes. */
  async halt(place: Place): Promise<void> {
    await Promise.all([this.stop(place), this.close('stopped')]);
  }

  /** A command that the agent left running would end with it, so that puts the doze off. */
  async dozeIfIdle(): Promise<void> {
    await this.#host.doze(async ({ agent }) => {
      const isBusy = await agent.insight.hasRunningCommand().catch((error: unknown) => {
        this.#parts.log.warn(`Cannot list the processes of an idle agent: ${messageOf(error)}`);
        return true;
      });
      return !isBusy && !this.#turn;
    });
    this.#resetIdleTimer();
  }

  async releaseIfIdle(): Promise<void> {
    if (!this.#turn && this.#host.state.state === 'ready') {
      await this.#host.release();
    }
  }

  /** Ends every turn without waiting for the agent, then its processes. Open requests stay open. */
  close(outcome: 'stopped' | 'interrupted'): Promise<void> {
    clearTimeout(this.#idleTimer);
    this.#turn?.end({ outcome });
    recordUnsent(
      this.#parts.ledger,
      this.scope,
      this.#queue.remove(() => true),
      outcome,
    );
    return this.#host.release();
  }

  /** Starts the next turn, if one may start. */
  proceed(): void {
    const { state, closing } = this.#parts;
    this.#queue.remove(({ after, cause }) => after === 'approval' && !this.#grants.has(cause));
    if (this.#turn || closing.aborted || this.#queue.isHeld) {
      return;
    }
    const hasOpenRequest = [...state.openApprovals.values()].some(
      ({ scope }) => scope === this.scope,
    );
    const request =
      this.#queue.next({ hasOpenRequest }) ??
      (hasOpenRequest ? undefined : (this.#mail() ?? this.#fires()));
    this.#resetIdleTimer();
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

  /** Messages are handed over only to a live process, so that a failed start loses none. */
  #mail(): TurnRequest | undefined {
    const { state, post } = this.#parts;
    const { id } = this.agent;
    const letters = post.dueFor(id);
    const isCurrent = currentScope(state, id)?.scope === this.scope;
    return letters.length > 0 && isCurrent && this.#wake() ? mailRequest(letters) : undefined;
  }

  #fires(): TurnRequest | undefined {
    const watches = this.#parts.watches.dueIn(this.scope);
    return watches.length > 0 && this.#wake() ? fireRequest(watches) : undefined;
  }

  /** Whether the agent has a live process. One that dozes gets one, and then proceeds. */
  #wake(): boolean {
    if (this.isRunning && !this.session) {
      void this.start();
    }
    return this.session !== undefined;
  }

  #resetIdleTimer(): void {
    clearTimeout(this.#idleTimer);
    const minutes = this.session ? preference(this.#parts, 'quipu.idleMinutes') : 0;
    if (minutes > 0) {
      const delay = Math.min(minutes * 60_000, LONGEST_TIMER_MS);
      this.#idleTimer = setTimeout(() => void this.dozeIfIdle(), delay).unref();
    }
  }

  /** What `first` answers with goes ahead of the messages that were sent meanwhile. */
  async #relaunch(
    remedy: Remedy | undefined,
    first: () => TurnRequest[] | Promise<TurnRequest[]>,
  ): Promise<void> {
    if (this.turn) {
      throw new Error(`${this.agent.name} is in the middle of a turn. Stop it first.`);
    }
    await this.#holdingQueue(async () => {
      await this.#host.release();
      const requests = (await this.start(remedy)) ? await first() : [];
      // A second click on Retry finds the same failures.
      const added = requests.filter(({ cause }) => !this.#queue.causes.includes(cause));
      added.reverse().forEach((request) => this.#queue.add(request, { isFirst: true }));
    });
  }

  async #holdingQueue<Value>(task: () => Promise<Value>): Promise<Value> {
    try {
      return await this.#queue.holding(task);
    } finally {
      this.proceed();
    }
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
