import path from 'node:path';
import { finished } from 'node:stream/promises';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { JSONRPCMessageSchema, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../../common/errors';
import { describeExit } from '../../acp/failure';
import { LineSplitter } from '../../acp/lines';
import type { AgentSite } from '../../contract';
import { parseJson } from '../../json';
import { findProgram } from '../../locate/find';
import { notesFolder } from '../../process/notes';
import { spawnTree, type ProcessTree } from '../../process/tree';
import { within } from '../../step';
import type { Target } from './entry';

const MAX_LINE_BYTES = 16 * 1024 * 1024;
const STDERR_TAIL = 500;
const LAST_WORDS_MS = 2000;

/** All that a server gets of the user's environment: what it takes to find and run a program. */
const INHERITED =
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|TMPDIR|TEMP|TMP|PATHEXT|COMSPEC|SYSTEM(ROOT|DRIVE)|USER(NAME|PROFILE)|(LOCAL)?APPDATA|PROGRAMFILES|HOME(DRIVE|PATH))$/i;
const CREDENTIAL = /TOKEN|SECRET|PASSW|CREDENTIAL|AUTH|COOKIE|KEY|(^|_)(PAT|PASS|PWD|DSN)($|_)/i;
const URL_WITH_PASSWORD = /:\/\/[^/@]*:[^/@]*@/;

/** The SDK's own transport would end only the first process, and `npx` starts several. */
export class StdioServer implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #tree: ProcessTree;
  readonly #withheld: string[];
  #stderr = '';

  static async spawn(
    target: Target & { kind: 'stdio' },
    site: AgentSite,
    signal: AbortSignal,
  ): Promise<StdioServer> {
    const { command, args } = target;
    const cwd = path.resolve(site.folder, target.cwd ?? '.');
    const configured = Object.entries(target.env);
    const withheld = configured
      .filter(([name, value]) => CREDENTIAL.test(name) || URL_WITH_PASSWORD.test(value))
      .map(([name]) => name);
    const env = Object.fromEntries([
      ...Object.entries(site.env).filter(([name]) => INHERITED.test(name)),
      ...configured.filter(([name]) => !withheld.includes(name)),
    ]);

    const name = /[\\/]/.test(command) ? path.resolve(cwd, command) : command;
    const found = await findProgram(name, { env, signal });
    if (!found) {
      throw new Error(`The command "${command}" was not found.`);
    }
    const notes = notesFolder(site.scratch);
    const tree = await spawnTree({ command: found.path, args, cwd, env: found.env, notes });
    return new StdioServer(tree, withheld);
  }

  private constructor(tree: ProcessTree, withheld: string[]) {
    this.#tree = tree;
    this.#withheld = withheld;
    tree.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_TAIL);
    });
  }

  start(): Promise<void> {
    const onEnd = (): void => this.onclose?.();
    this.#read().then(onEnd, onEnd);
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#tree.stdin.write(`${JSON.stringify(message)}\n`);
    return Promise.resolve();
  }

  close(): Promise<void> {
    return this.#tree.end();
  }

  /** Why the server gave no list. Its last words are complete only once it has ended. */
  async explain(error: unknown): Promise<string> {
    await this.close();
    const exit = await this.#tree.exited;
    await within(LAST_WORDS_MS, Promise.allSettled([finished(this.#tree.stderr)]));
    return [
      exit.code ? `It ended with ${describeExit(exit)}.` : messageOf(error),
      this.#withheld.length > 0 ? `It was started without ${this.#withheld.join(', ')}.` : '',
      this.#stderr.trim(),
    ]
      .filter(Boolean)
      .join(' ');
  }

  /** Many servers also print lines that are not messages. */
  async #read(): Promise<void> {
    const lines = new LineSplitter(MAX_LINE_BYTES);
    for await (const chunk of this.#tree.stdout as AsyncIterable<Buffer>) {
      for (const line of lines.push(chunk)) {
        const message = JSONRPCMessageSchema.safeParse(parseJson(line)).data;
        if (message) {
          this.onmessage?.(message);
        }
      }
    }
  }
}
