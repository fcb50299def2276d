import {
  client,
  methods,
  PROTOCOL_VERSION,
  RequestError,
  type ClientContext,
  type InitializeRequest,
  type InitializeResponse,
} from '@agentclientprotocol/sdk';
import type { Disposable } from '../../common/emitter';
import { BUILT_IN_TYPES } from '../catalog';
import type { Agent, LaunchOptions, PromptBlock, TurnListener } from '../contract';
import type { AgentControls } from '../controls';
import { openGate, type Gate } from '../gate/gate';
import { AgentError, type Obstacle } from '../obstacle';
import type { Program } from '../program';
import { OverdueError, runStep, START_LIMIT_MS, unlessAborted, within } from '../step';
import { Turn } from '../turn/turn';
import { TurnSlot } from '../turn/turn-slot';
import type { AgentType } from '../types/agent-type';
import { AgentProcess } from './agent-process';
import { checked, greetingSchema, promptAnswerSchema } from './answers';
import { contentOf } from './content';
import { describeRefusal } from './failure';
import { openSession, sessionRequest } from './session';
import { isSignedOut, signInMethod } from './sign-in';

const SIGN_IN_LIMIT_MS = 15 * 60_000;
const CANCEL_LIMIT_MS = 4000;

/** No `fs` or `terminal`: agents use them for only some of their calls, so they gate nothing. */
const HELLO: InitializeRequest = {
  protocolVersion: PROTOCOL_VERSION,
  clientCapabilities: { auth: { terminal: true }, _meta: { 'terminal-auth': true } },
};

interface Parts {
  type: AgentType;
  program: Program;
  options: LaunchOptions;
  gate: Gate;
  slot: TurnSlot;
  process: AgentProcess;
}

export class AcpAgent implements Agent {
  readonly ended: Promise<Obstacle | undefined>;
  readonly hearsReasons: boolean;
  readonly controls: AgentControls = { pickers: [], commands: [], acceptsImages: false };
  readonly #parts: Parts;
  readonly #unfinishedCalls = new Set<string>();
  #greeting: InitializeResponse = { protocolVersion: PROTOCOL_VERSION };
  #sessionId: string | undefined;

  static async start(type: AgentType, program: Program, options: LaunchOptions): Promise<Agent> {
    const { site } = options;
    const slot = new TurnSlot(site.log);
    const app = client({ name: 'quipu' })
      .onNotification(methods.client.session.update, ({ params }) => slot.onUpdate(params.update))
      .onRequest(methods.client.session.requestPermission, ({ params, signal }) =>
        slot.onRequest(params, signal),
      );

    let process: AgentProcess | undefined;
    const gate = await openGate(type, program, site, async (message, signal) => {
      // A hook has a channel of its own, and must not overtake what the agent said before it.
      await process?.caughtUp();
      return slot.onHook(message, signal);
    });
    try {
      process = await AgentProcess.spawn(gate.program, site, app);
    } catch (error) {
      await gate.close();
      throw error;
    }

    const agent = new AcpAgent({ type, program, options, gate, slot, process });
    try {
      await agent.#initialize();
    } catch (error) {
      await agent.close();
      throw error;
    }
    return agent;
  }

  private constructor(parts: Parts) {
    this.#parts = parts;
    this.hearsReasons = parts.gate.hasHook;
    // In this order, because an agent whose hook has vanished would run calls unasked.
    this.ended = parts.process.ended.finally(() => parts.gate.close());
  }

  async openSession(
    previous: string | undefined,
    signal: AbortSignal,
  ): Promise<{ sessionId: string; forgotten?: string; warnings: string[] }> {
    const { type, program, gate, options } = this.#parts;
    const request = sessionRequest(gate, options.site.folder, this.#greeting);
    const title = previous === undefined ? 'Opening a session' : 'Reopening the session';
    const opened = await this.#step(title, START_LIMIT_MS, signal, (agent) =>
      openSession(agent, request, previous),
    );
    this.#sessionId = opened.sessionId;
    const setting = { folder: options.site.folder, args: program.args, env: program.env };
    return { ...opened, warnings: type.warnings?.(setting) ?? [] };
  }

  onDidChangeControls(): Disposable {
    return { dispose: () => undefined };
  }

  choose(picker: string): Promise<void> {
    return Promise.reject(new Error(`The agent offers no choice of ${picker}.`));
  }

  async signIn(methodId: string, signal: AbortSignal): Promise<void> {
    await this.#step('Signing in', SIGN_IN_LIMIT_MS, signal, async (agent) => {
      try {
        await agent.request(methods.agent.authenticate, { methodId });
      } catch (error) {
        // However a method fails, the way out is to choose one again.
        throw error instanceof RequestError ? this.#signedOut(error) : error;
      }
    });
  }

  async prompt(blocks: PromptBlock[], listener: TurnListener, stop: AbortSignal): Promise<string> {
    const { type, options, gate, slot } = this.#parts;
    const sessionId = this.#sessionId;
    if (sessionId === undefined) {
      throw new Error('A session must be opened before the first prompt.');
    }
    if (stop.aborted) {
      return 'cancelled';
    }

    const turn = new Turn(
      type,
      options.site.folder,
      listener,
      this.#unfinishedCalls,
      gate.mcpServers,
    );
    return slot.hold(turn, async () => {
      const prompt = blocks.map(contentOf);
      const answer = this.#call((agent) =>
        agent.request(methods.agent.session.prompt, { sessionId, prompt }),
      );
      try {
        const { stopReason } = checked(promptAnswerSchema, await unlessAborted(answer, stop));
        // Codex ends its turn with `cancelled` after a denial, although nobody stopped it.
        return stopReason === 'cancelled' && turn.hasDenial ? 'end_turn' : stopReason;
      } catch (error) {
        if (error !== stop.reason) {
          throw error;
        }
        await this.#cancel(sessionId, turn, answer);
        return 'cancelled';
      }
    });
  }

  async close(): Promise<void> {
    await this.#parts.process.close();
    await this.ended;
  }

  async #initialize(): Promise<void> {
    const { program, options, process } = this.#parts;
    const title = `Starting ${program.title}`;
    this.#greeting = await this.#step(title, START_LIMIT_MS, options.signal, (agent) =>
      agent.request(methods.agent.initialize, HELLO),
    );
    const { protocolVersion: version, agentInfo } = checked(greetingSchema, this.#greeting);
    if (version !== PROTOCOL_VERSION) {
      const message = `${program.title} speaks ACP version ${version}, and Quipu version ${PROTOCOL_VERSION}.`;
      throw new AgentError(process.failure(message));
    }
    const pinned = BUILT_IN_TYPES[options.type]?.version;
    if (
      pinned &&
      agentInfo &&
      agentInfo.version.localeCompare(pinned, 'en', { numeric: true }) < 0
    ) {
      options.site.log.warn(
        `${program.title} ${agentInfo.version} is older than ${pinned}, so Quipu's gate may not hold.`,
      );
    }
  }

  async #cancel(sessionId: string, turn: Turn, answer: Promise<unknown>): Promise<void> {
    const { program, options } = this.#parts;
    // ACP wants the cancellation first, and then the answers to the open requests.
    const sent = this.#call((agent) => agent.notify(methods.agent.session.cancel, { sessionId }));
    turn.withdraw();
    const obeyed = await within(CANCEL_LIMIT_MS, Promise.allSettled([sent, answer]));
    if (!obeyed) {
      options.site.log.warn(`${program.title} did not stop when asked, so Quipu ended it.`);
    }
    // An agent may answer `cancelled` and leave its command running in the background.
    if (!obeyed || turn.hasRunningCommand) {
      await this.close();
    }
  }

  async #step<Value>(
    title: string,
    limitMs: number,
    signal: AbortSignal,
    work: (agent: ClientContext) => Promise<Value>,
  ): Promise<Value> {
    const { options, process } = this.#parts;
    try {
      return await runStep({ title, limitMs, signal, onStep: options.onStep }, () =>
        this.#call(work),
      );
    } catch (error) {
      // What a hung agent wrote to stderr is often the only sign of what it waits for.
      throw error instanceof OverdueError ? new AgentError(process.failure(error.message)) : error;
    }
  }

  async #call<Value>(work: (agent: ClientContext) => Promise<Value>): Promise<Value> {
    const { program, process } = this.#parts;
    try {
      return await process.call(work);
    } catch (error) {
      if (!(error instanceof RequestError)) {
        throw error;
      }
      throw isSignedOut(error)
        ? this.#signedOut(error)
        : new AgentError(process.failure(`${program.title} failed: ${describeRefusal(error)}`));
    }
  }

  #signedOut(error: RequestError): AgentError {
    const { program, options } = this.#parts;
    const offered = this.#greeting.authMethods ?? [];
    return new AgentError({
      kind: 'signedOut',
      message: `${program.title} is not signed in: ${describeRefusal(error)}`,
      methods: offered.map((method) => signInMethod(method, program, options.site.env)),
    });
  }
}
