import type { IncomingMessage, ServerResponse } from 'node:http';
import { RESTJSONErrorCodes as Code } from 'discord-api-types/v10';
import type { Fault, FaultPlan } from './faults';
import { namedOpenApi } from './openapi';
import { RateLimits, TooMany, tooMany, type Answer } from './rate-limits';
import { Malformed, Refusal } from './refusal';
import { readBody, requestOf, type Request } from './request';
import { ACCOUNT_ROUTES } from './routes/accounts';
import { COMMAND_ROUTES } from './routes/commands';
import { GUILD_ROUTES } from './routes/guilds';
import { INTERACTION_ROUTES } from './routes/interactions';
import { MARK_ROUTES } from './routes/marks';
import { MESSAGE_ROUTES } from './routes/messages';
import { THREAD_ROUTES } from './routes/threads';
import type { World } from './world';

const MAX_UPLOAD = 10 * 1024 * 1024;
const BANNED_AFTER = 10_000;

const ROUTES = Object.entries({
  ...ACCOUNT_ROUTES,
  ...COMMAND_ROUTES,
  ...GUILD_ROUTES,
  ...INTERACTION_ROUTES,
  ...MARK_ROUTES,
  ...MESSAGE_ROUTES,
  ...THREAD_ROUTES,
}).map(([name, handle]) => {
  const pattern = name.replace(/:(\w+)/g, (_, key: string) =>
    ['emoji', 'token', 'reply'].includes(key) ? `(?<${key}>[^/]+)` : `(?<${key}>\\d+)`,
  );
  return { name, handle, pattern: new RegExp(`^${pattern}$`) };
});

/** The REST API and the CDN. */
export class Rest {
  readonly requests: Request[] = [];
  readonly malformed: string[] = [];
  readonly faults: Fault[] = [];
  readonly rates = new RateLimits();
  readonly #openApi = namedOpenApi();
  #invalid = 0;

  constructor(private readonly world: World) {}

  async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = requestOf(this.world, incoming);
    try {
      Object.assign(request, await readBody(incoming));
    } catch (error) {
      return incoming.complete ? send(response, this.#refuse(request, error)) : undefined;
    }
    this.requests.push(request);
    const fault = this.faults.find((each) => each.strikes(request));
    let answer = fault?.plan.after ? this.#answer(request) : undefined;
    if (typeof fault?.plan.with === 'string') {
      const { socket } = incoming;
      return void (fault.plan.with === 'reset' ? socket.resetAndDestroy() : socket.destroy());
    }
    if (fault?.plan.with) {
      answer = failure(fault.plan as FaultPlan);
    } else {
      await fault?.lifted;
      answer ??= this.#answer(request);
    }
    request.status = answer.status;
    request.code = (answer.body as { code?: number })?.code;
    this.#invalid += Number([401, 403, 429].includes(answer.status));
    send(response, answer);
  }

  #answer(request: Request): Answer {
    try {
      return request.path.startsWith('/attachments/') ? this.#file(request) : this.#route(request);
    } catch (error) {
      return this.#refuse(request, error);
    }
  }

  #route(request: Request): Answer {
    const { line, path, bot, files } = request;
    const route = ROUTES.find(({ pattern }) => pattern.test(line));
    if (!route) {
      throw new Malformed('404: Not Found', 0, 404);
    }
    if (this.#invalid >= BANNED_AFTER) {
      throw new Malformed('The address is banned for its invalid requests', 0, 403);
    }
    if (!bot && !/^\/(interactions|webhooks)\//.test(path)) {
      throw new Refusal(401, 0, '401: Unauthorized');
    }
    if (files.some(({ data }) => data.length > MAX_UPLOAD)) {
      throw new Malformed('Request entity too large', Code.RequestEntityTooLarge, 413);
    }
    this.#openApi?.check(request);
    const params = { ...route.pattern.exec(line).groups };
    const rate = this.rates.count(request, route.name, params.channel);
    if (rate.status) {
      return rate as Answer;
    }
    const body = route.handle({ ...request, world: this.world, params }) as object | undefined;
    return { ...rate, status: body ? 200 : 204, body };
  }

  #file({ path }: Request): Answer {
    const file = this.world.attachments.get(path.split('/')[3]);
    const headers = { 'Content-Type': file?.contentType ?? 'application/octet-stream' };
    return { status: file ? 200 : 404, body: file?.data, headers };
  }

  #refuse({ line }: Request, error: unknown): Answer {
    if (error instanceof TooMany) {
      return tooMany(error.seconds);
    }
    // An error of this server's own must not pass for one of Discord's either.
    const refusal = error instanceof Refusal ? error : new Malformed((error as Error).stack);
    const { status, code, message } = refusal;
    if (refusal instanceof Malformed) {
      this.malformed.push(`${line}: ${message}`);
    }
    return { status, body: { code, message } };
  }
}

function failure({ with: how, retryAfter = 0.05 }: FaultPlan): Answer {
  const { status, code } = typeof how === 'object' ? how : { status: Number(how), code: 0 };
  const message = code ? Code[code] : `${status}: Injected`;
  return status === 429 ? tooMany(retryAfter) : { status, body: { code, message } };
}

function send(response: ServerResponse, { status, body, headers }: Answer): void {
  const bytes = Buffer.isBuffer(body) ? body : body && Buffer.from(JSON.stringify(body));
  const about = bytes && { 'Content-Type': 'application/json', 'Content-Length': bytes.length };
  response.writeHead(status, { ...about, ...headers }).end(bytes);
}
