import type { SharedLeases } from '../../../room/sharing/leases';

/** Longer than one attempt to send: discord.js gives a request four times 15 seconds. */
const LEASE_MS = 90_000;

/** `leased`: this machine may post the card for now. `ours` and `theirs` are for good. */
export type Standing = 'leased' | 'ours' | 'theirs';

/**
 * The right to a conflict's card. A conflict has no lasting name, since its drafts change, so this
 * is one database lease for each draft. Whoever has posted a card for one of them keeps the conflict.
 *
 * Every machine takes them in one order. So of two that race one gets all, and of two whose
 * conflicts have grown into one, the first finished lease says which card stays.
 */
export class CardLease {
  readonly #names: string[];

  constructor(
    private readonly leases: SharedLeases,
    private readonly holder: string,
    drafts: { hunk: string }[],
  ) {
    this.#names = drafts.map(({ hunk }) => `card ${hunk}`).sort();
  }

  /** Undefined while another machine is at it. */
  async take(): Promise<Standing | undefined> {
    const { leases, holder } = this;
    for (const name of this.#names) {
      const { state } = await leases.take(name, holder, LEASE_MS);
      if (state === 'done' && (await leases.finish(name, holder))) {
        await this.#keepAll();
        return 'ours';
      }
      if (state !== 'taken') {
        await this.release();
        return state === 'done' ? 'theirs' : undefined;
      }
    }
    return 'leased';
  }

  /** False if it has passed to another machine, which may have posted since. */
  async renew(): Promise<boolean> {
    const { leases, holder } = this;
    const renewals = this.#names.map((name) => leases.renew(name, holder, LEASE_MS));
    return (await Promise.all(renewals)).every(Boolean);
  }

  /** For a card that Discord has. The answer is `theirs` if another machine has posted meanwhile. */
  async finish(): Promise<Standing | undefined> {
    await this.#finishHeld();
    const standing = await this.take();
    if (standing !== 'leased') {
      return standing;
    }
    await this.#finishHeld();
    return this.take();
  }

  async release(): Promise<void> {
    await Promise.all(this.#names.map((name) => this.leases.release(name, this.holder)));
  }

  /** Drafts that have joined the conflict since are this machine's too. */
  async #keepAll(): Promise<void> {
    await Promise.all(this.#names.map((name) => this.leases.take(name, this.holder, LEASE_MS)));
    await this.#finishHeld();
  }

  async #finishHeld(): Promise<void> {
    await Promise.all(this.#names.map((name) => this.leases.finish(name, this.holder)));
  }
}
