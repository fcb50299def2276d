import { finished } from 'node:stream/promises';
import {
  RequestError,
  type ClientApp,
  type ClientConnection,
  type ClientContext,
} from '@agentclientprotocol/sdk';
import { messageOf } from '../../common/errors';
import type { AgentSite } from '../contract';
import { AgentError, type Obstacle } from '../obstacle';
import { notesFolder } from '../process/notes';
import { spawnTree, type Exit, type ProcessTree } from '../process/tree';
import type { Program } from '../program';
import { within } from '../step';
import { describeExit, processFailure } from './failure';
import { LineTooLongError } from './lines';
import type { Update } from './updates';
import { MAX_MESSAGE_MB, Wire } from './wire';

const STDERR_TAIL = 4000;
/** The exit of a process and the end of its output come in either order, at most this far apart. */
const LAST_WORDS_MS = 2000;

/** Quipu's side of the connection. */
export interface Client {
  app: ClientApp;
  onUpdate: (update: Update) => void;
}

/** An agent's process tree and the connection to it. When either ends, so does the other. */
export class AgentProcess {
  /** Resolves when the whole tree is gone: with the cause, unless `close` ended it. */
  readonly ended: Promise<Obstacle | undefined>;
  readonly #program: Program;
  readonly #tree: ProcessTree;
  readonly #wire: Wire;
  readonly #connection: ClientConnection;
  #stderr = '';
  #isClosing = false;

  /** `secret` is kept out of the log and of failures. */
  static async spawn(
    program: Program,
    site: AgentSite,
    client: Client,
    secret?: string,
  ): Promise<AgentProcess> {
    const { command, args, env } = program;
    const notes = notesFolder(site.scratch);
    try {
      const tree = await spawnTree({ command, args, env, cwd: site.folder, notes });
      return new AgentProcess(program, site, client, tree, secret);
    } catch (error) {
      const message = `${program.title} could not be started: ${messageOf(error)}`;
      throw new AgentError(processFailure(program, message, ''));
    }
  }

  private constructor(
    program: Program,
    { log }: AgentSite,
    { app, onUpdate }: Client,
    tree: ProcessTree,
    secret: string | undefined,
  ) {
    this.#program = program;
    this.#tree = tree;
    const conceal = (text: string): string => (secret ? text.replaceAll(secret, '[token]') : text);
    tree.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = conceal(this.#stderr + text).slice(-STDERR_TAIL);
      log.trace(`stderr of ${program.title}: ${conceal(text).slice(0, STDERR_TAIL).trimEnd()}`);
    });
    this.#wire = new Wire(program.title, tree, log, onUpdate, conceal);
    this.#connection = app.connect(this.#wire);
    this.ended = this.#watch();
  }

  /** Throws a `RequestError` if the agent refuses, and an `AgentError` if it is gone. */
  async call<Value>(send: (agent: ClientContext) => Promise<Value>): Promise<Value> {
    try {
      return await send(this.#connection.agent);
    } catch (error) {
      if (error instanceof RequestError || !this.#connection.signal.aborted) {
        throw error;
      }
      const closed: Obstacle = { kind: 'failed', message: `${this.#program.title} was closed.` };
      throw new AgentError((await this.ended) ?? closed);
    }
  }

  get tree(): Pick<ProcessTree, 'pid' | 'below'> {
    return this.#tree;
  }

  caughtUp(): Promise<void> {
    return this.#wire.caughtUp(this.#connection.signal);
  }

  /** `message` with the command and the latest of its stderr. */
  failure(message: string, exit?: Exit): Obstacle {
    return processFailure(this.#program, message, this.#stderr, exit);
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    this.#connection.close();
    await this.ended;
  }

  async #watch(): Promise<Obstacle | undefined> {
    await Promise.race([this.#tree.exited, this.#connection.closed]);
    const cause = this.#isClosing ? undefined : await this.#findCause();
    this.#connection.close();
    await this.#tree.end();
    return cause;
  }

  async #findCause(): Promise<Obstacle> {
    const { title } = this.#program;
    if (this.#connection.signal.reason instanceof LineTooLongError) {
      return this.failure(
        `${title} sent a message larger than the limit of ${MAX_MESSAGE_MB} MB, so Quipu ended it.`,
      );
    }
    const exit = await within(LAST_WORDS_MS, this.#tree.exited);
    if (!exit) {
      return this.failure(`${title} closed its output while still running, so Quipu ended it.`);
    }
    const lastWords = Promise.allSettled([this.#connection.closed, finished(this.#tree.stderr)]);
    await within(LAST_WORDS_MS, lastWords);
    return this.failure(`${title} ended unexpectedly with ${describeExit(exit)}.`, exit);
  }
}
