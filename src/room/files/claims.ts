import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 10;

/** A short lease on something outside the ledger. Whoever acts on it asks `isHeld` just before. */
export class Claim {
  readonly #expiry: number;
  #isReleased = false;

  constructor(
    readonly keys: string[],
    readonly holder: string,
    limitMs: number,
  ) {
    this.#expiry = performance.now() + limitMs;
  }

  get isHeld(): boolean {
    return !this.#isReleased && performance.now() < this.#expiry;
  }

  release(): void {
    this.#isReleased = true;
  }
}

/** Serialises effects. Every claim expires, so a holder that hangs keeps nobody waiting for long. */
export class Claims {
  #claims: Claim[] = [];

  holderOf(key: string): string | undefined {
    return this.#claims.find((claim) => claim.isHeld && claim.keys.includes(key))?.holder;
  }

  /** All the keys or none, so that two holders never wait for each other. */
  take(keys: string[], holder: string, limitMs: number): Claim | undefined {
    this.#claims = this.#claims.filter(({ isHeld }) => isHeld);
    if (keys.some((key) => (this.holderOf(key) ?? holder) !== holder)) {
      return undefined;
    }
    const claim = new Claim(keys, holder, limitMs);
    this.#claims.push(claim);
    return claim;
  }

  /** Undefined if `signal` aborts first. */
  async wait(
    keys: string[],
    holder: string,
    limitMs: number,
    signal: AbortSignal,
  ): Promise<Claim | undefined> {
    for (;;) {
      const claim = this.take(keys, holder, limitMs);
      if (claim ?? signal.aborted) {
        return claim;
      }
      await sleep(RETRY_MS);
    }
  }

  /** Ends what one holder has on a key. */
  release(key: string, holder: string): void {
    this.#claims
      .filter((claim) => claim.holder === holder && claim.keys.includes(key))
      .forEach((claim) => claim.release());
  }
}
