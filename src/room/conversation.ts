import type { AgentIdentity } from '../ledger/agent';
import type { Call } from '../ledger/call';
import type { Place } from '../ledger/verbs';
import { AgentHost } from './agent-host';
import type { RoomParts } from './parts';
import type { Remedy } from './start-session';
import { agentOf, member } from './team/lookup';
import type { TurnRequest } from './turn/context';
import { repeatFailedTurns } from './turn/failed-turns';
import { registrationRequest } from './turn/own-prompts';
import { recordChange, recordUnsent } from './turn/queued-messages';
import type { Session } from './turn/session';
import type { Turn } from './turn/turn';
import { TurnRunner } from './turn/turn-runner';
import type { AgentState } from './views';

/** What can be asked of one scope. It keeps the agent's process and its turns in step. */
export class Conversation {
  readonly scope: string;
  readonly #parts: RoomParts;
  readonly #host: AgentHost;
  readonly #runner: TurnRunner;

  constructor(scope: string, parts: RoomParts, onDidChange: () => void) {
    this.scope = scope;
    this.#parts = parts;
    this.#host = new AgentHost(parts, scope, onDidChange);
    this.#runner = new TurnRunner(parts, scope, this.#host);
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
    const { turn } = this.#runner;
    return turn?.hasEnded ? undefined : turn;
  }

  enqueue(request: TurnRequest): void {
    // With no turn running, any messages in the queue were waiting for this very answer.
    const isAnswer = request.after === 'approval' || request.after === 'denial';
    this.#runner.queue.add(request, { isFirst: isAnswer && !this.#runner.turn });
    this.proceed();
  }

  /** Gives a queued message another text, or drops it. */
  changeQueued(turn: string, text: string | undefined): Promise<void> {
    return this.#runner.holding(() =>
      this.#runner.queue.change(turn, (request) =>
        recordChange(this.#parts.ledger, this.scope, request, text),
      ),
    );
  }

  /** Ends the turns of the queued requests that match, without running them. */
  leaveUnsent(matches: (request: TurnRequest) => boolean): void {
    recordUnsent(this.#parts.ledger, this.scope, this.#runner.queue.remove(matches), 'stopped');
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
    this.#runner.grants.add(request.cause, call, request.guest);
    this.enqueue(request);
  }

  /** Whether the agent is ready. If it is not, `agentState` says why. */
  start(remedy?: Remedy): Promise<boolean> {
    return this.#runner.proceedAfter(this.#host.connect(remedy));
  }

  /** A new process also picks up a changed setting or a sign-in that was made elsewhere. */
  retry(remedy?: Remedy): Promise<void> {
    return this.#relaunch(remedy, () => repeatFailedTurns(this.#parts.ledger, this.scope));
  }

  /** A new process gets a new token and the standing instructions, if need be in a turn. */
  register(): Promise<void> {
    const { head } = member(this.#parts.state, this.agent.id);
    return this.#relaunch({}, () =>
      this.session?.agent.hasSystemChannel
        ? []
        : [registrationRequest(head, this.#parts.ledger.home)],
    );
  }

  /** Runs a task before which all turns have ended, and during which none starts. */
  async betweenTurns<Value>(task: () => Promise<Value>): Promise<Value> {
    if (this.turn || this.#runner.queue.causes.length > 0) {
      throw this.#busyError();
    }
    return this.#runner.holding(task);
  }

  /** Leaves the session, and what was asked or granted in it. A running agent starts another. */
  async forget(): Promise<void> {
    const { isRunning } = this;
    this.#runner.grants.expire({ except: [] });
    await this.#host.release();
    await this.#parts.approvals.cancel(this.scope, 'The conversation was rewound.');
    if (isRunning) {
      void this.start();
    }
  }

  async stop(place: Place): Promise<void> {
    this.#runner.turn?.stop(place);
    this.#host.cancelStart();
    this.#runner.grants.expire({ except: [] });
    await this.#parts.approvals.cancel(this.scope, 'The turn was stopped.');
  }

  /** Stops the turn and ends the agent's processes. */
  async halt(place: Place): Promise<void> {
    await Promise.all([this.stop(place), this.close('stopped')]);
  }

  dozeIfIdle(): Promise<void> {
    return this.#runner.dozer.dozeIfIdle();
  }

  async releaseIfIdle(): Promise<void> {
    if (!this.#runner.turn && this.#host.state.state === 'ready') {
      await this.#host.release();
    }
  }

  /** Ends every turn without waiting for the agent, then its processes. Open requests stay open. */
  close(outcome: 'stopped' | 'interrupted'): Promise<void> {
    this.#runner.dozer.cancel();
    this.#runner.turn?.end({ outcome });
    const unsent = this.#runner.queue.remove(() => true);
    recordUnsent(this.#parts.ledger, this.scope, unsent, outcome);
    return this.#host.release();
  }

  /** Starts the next turn, if one may start. */
  proceed(): void {
    this.#runner.proceed();
  }

  /** What `first` answers with goes ahead of the messages that were sent meanwhile. */
  async #relaunch(
    remedy: Remedy | undefined,
    first: () => TurnRequest[] | Promise<TurnRequest[]>,
  ): Promise<void> {
    if (this.turn) {
      throw this.#busyError();
    }
    await this.#runner.holding(async () => {
      await this.#host.release();
      const requests = (await this.start(remedy)) ? await first() : [];
      // A second click on Retry finds the same failures.
      const added = requests.filter(({ cause }) => !this.#runner.queue.causes.includes(cause));
      added.reverse().forEach((request) => this.#runner.queue.add(request, { isFirst: true }));
    });
  }

  #busyError(): Error {
    return new Error(`${this.agent.name} is in the middle of a turn. Stop it first.`);
  }
}
