import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { ToolAccess } from '../../agents/contract';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { sha256 } from '../../ledger/hash';
import { TOOL_SERVER } from '../../policy/defaults';

const LOOPBACK = '127.0.0.1';

type Answerer = (
  scope: string,
  request: IncomingMessage,
  response: ServerResponse,
) => Promise<void>;

/** The door of a room's MCP server: HTTP on loopback, where a token says who is calling. */
export class ToolServer {
  /** By the hash of the token, so that the time that a lookup takes gives none away. */
  readonly #scopes = new Map<string, string>();
  /** The hashes of the tokens that have been used. */
  readonly #used = new Set<string>();
  readonly #server = createServer((request, response) => this.#serve(request, response));
  #host: Promise<string> | undefined;

  constructor(
    private readonly answer: Answerer,
    private readonly log: Log,
  ) {}

  /** A token for one process of a conversation's agent. The server listens from the first on. */
  async admit(scope: string): Promise<{ tools: ToolAccess; revoke: () => void }> {
    this.#host ??= this.#listen();
    const url = `http://${await this.#host}/mcp`;
    const token = randomBytes(32).toString('base64url');
    this.#scopes.set(sha256(token), scope);
    return {
      tools: { name: TOOL_SERVER, url, token },
      revoke: () => {
        this.#scopes.delete(sha256(token));
        this.#used.delete(sha256(token));
      },
    };
  }

  /** Whether the running process of a conversation's agent has connected. */
  hasHeardFrom(scope: string): boolean {
    return [...this.#used].some((key) => this.#scopes.get(key) === scope);
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #listen(): Promise<string> {
    try {
      await once(this.#server.listen(0, LOOPBACK).unref(), 'listening');
    } catch (error) {
      this.#host = undefined;
      throw new Error(`Cannot start Quipu’s tool server: ${messageOf(error)}`, { cause: error });
    }
    return `${LOOPBACK}:${(this.#server.address() as AddressInfo).port}`;
  }

  #serve(request: IncomingMessage, response: ServerResponse): void {
    const { host, origin, authorization = '' } = request.headers;
    const key = sha256(/^Bearer (.+)$/i.exec(authorization)?.[1] ?? '');
    const scope = this.#scopes.get(key);
    // A web page can reach loopback, but only under a name or from an origin of its own.
    if (host !== `${LOOPBACK}:${request.socket.localPort ?? ''}` || origin !== undefined) {
      refuse(response, 403, 'This server takes no requests for another host, or from a web page.');
    } else if (scope === undefined) {
      refuse(response, 401, 'The bearer token is missing, wrong, or no longer valid.');
    } else if (request.url !== '/mcp') {
      refuse(response, 404, 'The tools are at /mcp.');
    } else if (request.method !== 'POST') {
      refuse(response.setHeader('allow', 'POST'), 405, 'This server takes only POST.');
    } else {
      this.#used.add(key);
      this.answer(scope, request, response).catch((error: unknown) => {
        this.log.warn(`The tool server failed: ${messageOf(error)}`);
        response.destroy();
      });
    }
  }
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}
