import type { Request } from './request';

export interface Rate {
  requests: number;
  ms: number;
}

export interface Answer {
  status: number;
  body?: object;
  headers?: Record<string, string>;
}

const OF_A_BOT: Rate = { requests: 50, ms: 1000 };

/** These go by real time, as the client's own waiting does. */
export class RateLimits {
  /** For each route in each channel. Discord's is about five in five seconds. */
  ofRoute: Rate = { requests: 1000, ms: 1000 };
  readonly #windows = new Map<string, { used: number; endsAt: number }>();

  /** The headers of the answer, and a 429 if the request is one too many. */
  count({ bot }: Request, route: string, channelId = ''): Partial<Answer> {
    if (!bot) {
      return {};
    }
    const overall = this.#use(bot.id, OF_A_BOT);
    if (overall.left < 0) {
      return tooMany(overall.seconds, { 'X-RateLimit-Global': 'true' });
    }
    const { left, seconds } = this.#use(`${bot.id} ${route} ${channelId}`, this.ofRoute);
    const headers = {
      'X-RateLimit-Bucket': Buffer.from(route).toString('base64url'),
      'X-RateLimit-Limit': String(this.ofRoute.requests),
      'X-RateLimit-Remaining': String(Math.max(left, 0)),
      'X-RateLimit-Reset-After': String(seconds),
    };
    return left < 0 ? tooMany(seconds, headers) : { headers };
  }

  #use(key: string, { requests, ms }: Rate): { left: number; seconds: number } {
    const now = Date.now();
    if (!(this.#windows.get(key)?.endsAt > now)) {
      this.#windows.set(key, { used: 0, endsAt: now + ms });
    }
    const window = this.#windows.get(key);
    return { left: requests - ++window.used, seconds: (window.endsAt - now) / 1000 };
  }
}

export class TooMany extends Error {
  constructor(readonly seconds: number) {
    super('You are being rate limited.');
  }
}

export function tooMany(seconds: number, headers: Record<string, string> = {}): Answer {
  const global = 'X-RateLimit-Global' in headers;
  return {
    status: 429,
    headers: { ...headers, 'Retry-After': String(seconds) },
    body: { message: 'You are being rate limited.', retry_after: seconds, global },
  };
}
