import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { RESTJSONErrorCodes as Code } from 'discord-api-types/v10';
import type { Application, Upload } from './model';
import { Malformed, demand } from './refusal';
import type { World } from './world';

/** A request to the REST API. */
export interface Request {
  method: string;
  /** Decoded, and without `/api/v10`. */
  path: string;
  /** Such as `POST /channels/1/messages`. */
  line: string;
  query: Record<string, string>;
  body?: unknown;
  files: Upload[];
  /** Whose token it bears. */
  bot?: Application;
  /** How it was answered, once it has been. */
  status?: number;
  code?: number;
}

export interface Call extends Request {
  world: World;
  params: Record<string, string>;
}

/** By a line such as `GET /users/:user`. The first that fits answers, and nothing means 204. */
export type Routes = Record<string, (call: Call) => unknown>;

export function requestOf(world: World, incoming: IncomingMessage): Request {
  const { method, url, headers } = incoming;
  const { pathname, searchParams } = new URL(url, world.origin);
  const path = decodeURIComponent(pathname).replace(/^\/api\/v10/, '');
  const bot = world.bots.find(({ token }) => headers.authorization === `Bot ${token}`);
  const query = Object.fromEntries(searchParams);
  return { method, path, line: `${method} ${path}`, query, files: [], bot };
}

export async function readBody(
  incoming: IncomingMessage,
): Promise<Pick<Request, 'body' | 'files'>> {
  const bytes = await buffer(incoming);
  const type = incoming.headers['content-type'] ?? '';
  if (!type.startsWith('multipart/form-data')) {
    demand(bytes.length === 0 || type.startsWith('application/json'), `the body is ${type}`);
    return { body: bytes.length > 0 ? json(String(bytes)) : undefined, files: [] };
  }
  const form = await new Response(bytes, { headers: { 'content-type': type } }).formData();
  const files: Upload[] = [];
  for (const [field, value] of form) {
    demand(/^(payload_json|files\[\d\])$/.test(field), `the form has a field ${field}`);
    if (typeof value !== 'string') {
      const data = Buffer.from(await value.arrayBuffer());
      files.push({ name: value.name, data, contentType: value.type });
    }
  }
  return { body: json(String(form.get('payload_json') ?? '{}')), files };
}

/** The `limit` of a list, which Discord refuses if it is out of range. */
export function limitOf({ query }: Request, usual: number, max: number): number {
  const limit = Number(query.limit ?? usual);
  demand(Number.isInteger(limit) && limit >= 1 && limit <= max, `limit is not from 1 to ${max}`);
  return limit;
}

function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Malformed('The body is no JSON', Code.RequestBodyContainsInvalidJSON);
  }
}
