import type { Agent } from '../agents/contract';
import { installAgent, launchAgent } from '../agents/launch';
import { AgentError, type Obstacle, type StartStep } from '../agents/obstacle';
import { unlessAborted } from '../agents/step';
import { messageOf } from '../common/errors';
import { Serial } from '../common/serial';
import type { RoomParts } from './parts';
import { consentedServer } from './permissions/launch-consent';
import type { AgentState } from './views';

export interface Session {
  agent: Agent;
  sessionId: string;
  /** Why the session before this one could not be continued. */
  forgotten?: string;
  warnings: string[];
}

/** What to do about an obstacle on the way to a session. */
export interface Remedy {
  install?: boolean;
  signIn?: string;
}

interface HostOptions {
  type: string;
  parts: RoomParts;
  previousSession: () => Promise<string | undefined>;
  /** The owner's choices in the agent's pickers, which a new process does not know. */
  choices: () => Record<string, string>;
  onDidChange: () => void;
}

/** Owns the process behind one conversation: starts it when needed, and says how it stands. */
export class AgentHost {
  readonly #options: HostOptions;
  readonly #operations = new Serial();
  #cancel = new AbortController();
  #session: Session | undefined;
  #state: AgentState = { state: 'stopped' };

  constructor(options: HostOptions) {
    this.#options = options;
  }

  get state(): AgentState {
    return this.#state;
  }

  /** The running session, or else a new one. A failure also shows in `state`. */
  connect(remedy: Remedy = {}): Promise<Session> {
    const { signal } = this.#cancel;
    return this.#operations.run(async () => {
      signal.throwIfAborted();
      this.#options.parts.closing.throwIfAborted();
      try {
        const session = this.#session ?? this.#adopt(await this.#start(remedy, signal));
        this.#showReady(session);
        return session;
      } catch (error) {
        this.#setState(restingState(signal.aborted ? undefined : obstacleOf(error)));
        throw error;
      }
    });
  }

  /** Gives up the start that is under way, and those waiting behind it. */
  cancelStart(): void {
    this.#cancel.abort(new Error('The start was cancelled.'));
    this.#cancel = new AbortController();
  }

  /** Ends the process. `obstacle`, or a failure to end it, stays on show until the next start. */
  release(obstacle?: Obstacle): Promise<void> {
    this.cancelStart();
    return this.#operations.run(async () => {
      const session = this.#session;
      this.#session = undefined;
      const survivors = await session?.agent.close().then(() => undefined, obstacleOf);
      this.#setState(restingState(survivors ?? obstacle));
    });
  }

  async #start(remedy: Remedy, signal: AbortSignal): Promise<Session> {
    const { type, parts, previousSession } = this.#options;
    const { site } = parts;
    const onStep = (step: StartStep): void => this.#showStep(step);
    if (remedy.install) {
      await installAgent(type, site, signal, onStep);
    }
    const server = await consentedServer(parts, type);
    const agent = await launchAgent({ type, server, site, signal, onStep });
    try {
      if (remedy.signIn) {
        await agent.signIn(remedy.signIn, signal);
      }
      const opened = await agent.openSession(await previousSession(), signal);
      await unlessAborted(this.#restoreChoices(agent), signal);
      return { agent, ...opened };
    } catch (error) {
      await agent.close();
      throw error;
    }
  }

  /** The agent's own default stands in for a choice that it no longer offers. */
  async #restoreChoices(agent: Agent): Promise<void> {
    const { choices, parts } = this.#options;
    for (const [picker, value] of Object.entries(choices())) {
      await agent.choose(picker, value).catch((error: unknown) => parts.log.warn(messageOf(error)));
    }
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
        this.#setState(restingState(obstacle));
      }
    });
    return session;
  }

  #showReady({ agent, warnings }: Session): void {
    this.#setState({ state: 'ready', warnings, controls: agent.controls });
  }

  #showStep(step: StartStep): void {
    const steps = this.#state.state === 'starting' ? [...this.#state.steps] : [];
    const sameStep = steps.at(-1)?.title === step.title ? steps.pop() : undefined;
    steps.push({ ...step, since: sameStep?.since ?? Date.now() });
    this.#setState({ state: 'starting', steps });
  }

  #setState(state: AgentState): void {
    this.#state = state;
    this.#options.onDidChange();
  }
}

export function obstacleOf(error: unknown): Obstacle {
  return error instanceof AgentError
    ? error.obstacle
    : { kind: 'failed', message: messageOf(error) };
}

function restingState(obstacle: Obstacle | undefined): AgentState {
  return obstacle ? { state: 'blocked', obstacle } : { state: 'stopped' };
}
