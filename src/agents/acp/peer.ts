// The SDK was once `@zed-industries/agent-client-protocol`. Its last release under that name
// (0.4.5) drops most of Claude's tool results and lacks `session/resume`.
import {
  methods,
  PROTOCOL_VERSION,
  RequestError,
  type ClientContext,
  type InitializeRequest,
  type InitializeResponse,
} from '@agentclientprotocol/sdk';
import { BUILT_IN_TYPES } from '../catalog';
import type { LaunchOptions } from '../contract';
import { AgentError } from '../obstacle';
import type { Program } from '../program';
import { OverdueError, runStep, START_LIMIT_MS } from '../step';
import type { AgentProcess } from './agent-process';
import { checked, greetingSchema } from './answers';
import { describeRefusal } from './failure';
import { isSignedOut, signInMethod } from './sign-in';

const SIGN_IN_LIMIT_MS = 15 * 60_000;

/** No `fs` or `terminal`: agents use them for only some of their calls, so they gate nothing. */
const HELLO: InitializeRequest = {
  protocolVersion: PROTOCOL_VERSION,
  clientCapabilities: {
    auth: { terminal: true },
    elicitation: { form: {} },
    _meta: { 'terminal-auth': true },
  },
};

type Work<Value> = (agent: ClientContext) => Promise<Value>;

/** The agent as the other end of requests. Whatever goes wrong with one becomes an obstacle. */
export class Peer {
  readonly #program: Program;
  readonly #options: LaunchOptions;
  readonly #process: AgentProcess;
  #greeting: InitializeResponse = { protocolVersion: PROTOCOL_VERSION };

  /** `program` is the agent without its gate. */
  constructor(program: Program, options: LaunchOptions, process: AgentProcess) {
    this.#program = program;
    this.#options = options;
    this.#process = process;
  }

  get greeting(): InitializeResponse {
    return this.#greeting;
  }

  async greet(): Promise<void> {
    const { title } = this.#program;
    const { type, site, signal } = this.#options;
    this.#greeting = await this.step(`Starting ${title}`, START_LIMIT_MS, signal, (agent) =>
      agent.request(methods.agent.initialize, HELLO),
    );
    const { protocolVersion: version, agentInfo } = checked(greetingSchema, this.#greeting);
    if (version !== PROTOCOL_VERSION) {
      const message = `${title} speaks ACP version ${version}, and Quipu version ${PROTOCOL_VERSION}.`;
      throw new AgentError(this.#process.failure(message));
    }
    const pinned = BUILT_IN_TYPES[type]?.version;
    if (pinned && agentInfo && isOlder(agentInfo.version, pinned)) {
      site.log.warn(
        `${title} ${agentInfo.version} is older than ${pinned}, so Quipu's gate may not hold.`,
      );
    }
  }

  async signIn(methodId: string, signal: AbortSignal): Promise<void> {
    await this.step('Signing in', SIGN_IN_LIMIT_MS, signal, async (agent) => {
      try {
        await agent.request(methods.agent.authenticate, { methodId });
      } catch (error) {
        // However a method fails, the way out is to choose one again.
        throw error instanceof RequestError ? this.#signedOut(error) : error;
      }
    });
  }

  /** A call that the owner sees as a step of the start, and can cancel. */
  async step<Value>(
    title: string,
    limitMs: number,
    signal: AbortSignal,
    work: Work<Value>,
  ): Promise<Value> {
    const { onStep } = this.#options;
    try {
      return await runStep({ title, limitMs, signal, onStep }, () => this.call(work));
    } catch (error) {
      // What a hung agent wrote to stderr is often the only sign of what it waits for.
      throw error instanceof OverdueError
        ? new AgentError(this.#process.failure(error.message))
        : error;
    }
  }

  async call<Value>(work: Work<Value>): Promise<Value> {
    try {
      return await this.#process.call(work);
    } catch (error) {
      if (!(error instanceof RequestError)) {
        throw error;
      }
      const message = `${this.#program.title} failed: ${describeRefusal(error)}`;
      throw isSignedOut(error)
        ? this.#signedOut(error)
        : new AgentError(this.#process.failure(message));
    }
  }

  #signedOut(error: RequestError): AgentError {
    const offered = this.#greeting.authMethods ?? [];
    return new AgentError({
      kind: 'signedOut',
      message: `${this.#program.title} is not signed in: ${describeRefusal(error)}`,
      methods: offered.map((method) => signInMethod(method, this.#program, this.#options.site.env)),
    });
  }
}

function isOlder(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) < 0;
}
