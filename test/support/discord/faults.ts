import { until } from '../room';
import type { Request } from './request';

/** A pattern for a line such as `POST /channels/1/messages`, or a test of the whole request. */
export type RequestMatch = RegExp | ((request: Request) => boolean);

export interface FaultPlan {
  /** A status such as 429 or 502, a refusal, or how the socket ends without an answer. */
  with: number | { status: number; code: number } | 'reset' | 'close';
  /** Whether the request takes effect first. */
  after?: boolean;
  /** Once, unless this says otherwise. discord.js tries four times before it gives up on a 5xx. */
  times?: number;
  /** Of a 429, in seconds. */
  retryAfter?: number;
}

/** Something that happens to the requests that match, until it is lifted or used up. */
export class Fault {
  hits = 0;
  readonly lifted: Promise<void>;
  #resolve: () => void;
  #isLifted = false;

  constructor(
    private readonly match: RequestMatch,
    /** Without `with`, requests are held until it is lifted. */
    readonly plan: Partial<FaultPlan>,
  ) {
    this.lifted = new Promise((resolve) => (this.#resolve = resolve));
  }

  strikes(request: Request): boolean {
    const { match, plan } = this;
    if (this.#isLifted || this.hits >= (plan.times ?? 1)) {
      return false;
    }
    const fits = match instanceof RegExp ? match.test(request.line) : match(request);
    this.hits += fits ? 1 : 0;
    return fits;
  }

  /** Waits until it has struck. */
  async reached(times = 1): Promise<void> {
    await until(() => this.hits >= times);
  }

  lift(): void {
    this.#isLifted = true;
    this.#resolve();
  }
}
