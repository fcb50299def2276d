import { AgentError, type Obstacle, type StartStep } from '../agents/obstacle';
import { messageOf } from '../common/errors';
import { Serial } from '../common/serial';
import type { RoomParts } from './parts';
import { startSession, type Remedy } from './start-session';
import type { Session } from './turn/session';
import type { AgentState } from './views';

/** Owns the process behind one conversation: starts it when needed, and says how it stands. */
export class AgentHost {
  hasEverRun = false;
  readonly #operations = new Serial();
  #cancel = new AbortController();
  #session: Session | undefined;
  #state: AgentState = { state: 'stopped' };
  /** Changes as soon as a start or a release is asked for, where `#state` follows when it is done. */
  #isWanted = false;

  constructor(
    private readonly parts: RoomParts,
    private readonly scope: string,
    private readonly onDidChange: () => void,
  ) {}

  get state(): AgentState {
    return this.#state;
  }

  /** Whether it is starting, ready or dozing, and is to stay so. */
  get isRunning(): boolean {
    return this.#isWanted;
  }

  get session(): Session | undefined {
    return this.#isWanted ? this.#session : undefined;
  }

  /** The running session, or else a new one. A failure also shows in `state`. */
  connect(remedy: Remedy = {}): Promise<Session> {
    const { signal } = this.#cancel;
    this.#isWanted = true;
    this.hasEverRun = true;
    return this.#operations.run(async () => {
      try {
        signal.throwIfAborted();
        this.parts.closing.throwIfAborted();
        this.#isWanted = true;
        const start = { remedy, signal, onStep: (step: StartStep) => this.#showStep(step) };
        const session =
          this.#session ?? this.#adopt(await startSession(this.parts, this.scope, start));
        this.#showReady(session);
        return session;
      } catch (error) {
        if (!this.#session) {
          this.#rest(signal.aborted ? undefined : obstacleOf(error));
        }
        throw error;
      }
    });
  }

  /** Gives up the start that is under way, and those waiting behind it. */
  cancelStart(): void {
    this.#cancel.abort(new Error('The start was cancelled.'));
    this.#cancel = new AbortController();
  }

  /** Ends the process. `obstacle`, or else a failure, stays on show until the next start. */
  release(obstacle?: Obstacle): Promise<void> {
    this.cancelStart();
    this.#isWanted = false;
    return this.#operations.run(async () => {
      const failure = await this.#end();
      this.#rest(obstacle ?? failure);
    });
  }

  /** Ends the process, if `mayEnd` still says so by then, and goes on showing as ready. */
  doze(mayEnd: (session: Session) => boolean | Promise<boolean>): Promise<void> {
    return this.#operations.run(async () => {
      const state = this.#state;
      if (!this.session || state.state !== 'ready' || !(await mayEnd(this.session))) {
        return;
      }
      const failure = await this.#end();
      if (failure) {
        this.#rest(failure);
      } else {
        this.#setState({ ...state, isDozing: true });
      }
    });
  }

  /** Answers with the failure, if it had just died by itself or some of its processes would not end. */
  async #end(): Promise<Obstacle | undefined> {
    const agent = this.#session?.agent;
    this.#session = undefined;
    return agent?.close().then(() => agent.ended, obstacleOf);
  }

  /** Keeps the session for as long as its process lives. */
  #adopt(session: Session): Session {
    this.#session = session;
    const watch = session.agent.onDidChangeControls(() => {
      if (this.#session === session) {
        this.#showReady(session);
      }
    });
    void session.agent.ended.catch(obstacleOf).then((obstacle) => {
      watch.dispose();
      if (this.#session === session) {
        this.#session = undefined;
        this.#rest(obstacle);
      }
    });
    return session;
  }

  #rest(obstacle: Obstacle | undefined): void {
    this.#isWanted = false;
    this.#setState(obstacle ? { state: 'blocked', obstacle } : { state: 'stopped' });
  }

  #showReady({ agent, warnings }: Session): void {
    const { controls, whyNoTools } = agent;
    this.#setState({ state: 'ready', warnings, controls, ...(whyNoTools && { whyNoTools }) });
  }

  /** An agent that was dozing wakes unnoticed. */
  #showStep(step: StartStep): void {
    if (this.#state.state === 'ready') {
      return;
    }
    const steps = this.#state.state === 'starting' ? [...this.#state.steps] : [];
    const sameStep = steps.at(-1)?.title === step.title ? steps.pop() : undefined;
    steps.push({ ...step, since: sameStep?.since ?? Date.now() });
    this.#setState({ state: 'starting', steps });
  }

  #setState(state: AgentState): void {
    this.#state = state;
    this.onDidChange();
  }
}

export function obstacleOf(error: unknown): Obstacle {
  return error instanceof AgentError
    ? error.obstacle
    : { kind: 'failed', message: messageOf(error) };
}
