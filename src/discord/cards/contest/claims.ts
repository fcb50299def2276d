import { Backoff } from '../../../common/backoff';
import type { Disposable } from '../../../common/emitter';
import { messageOf } from '../../../common/errors';
import { Serial } from '../../../common/serial';
import { sha256 } from '../../../ledger/hash';
import { isCaughtUp } from '../../../room/sharing/caught-up';
import type { BridgeParts } from '../../parts';
import type { Turnstile } from '../kind';
import { CardLease, type Standing } from './lease';
import { readContests, type Contest } from './reading';

/** Nothing announces that a lease has run out or is finished. */
const ASK_MS = 1000;
/** A card with buttons is worth more, so a machine that cannot rule lets the others go first. */
const HEAD_START_MS = 5000;
const LONGEST_PAUSE_MS = 5 * 60_000;

/** A conflict that is open, and what this machine could do about it. */
export interface Wish {
  contest: Contest;
  card: string;
  canPost: boolean;
  canRule: boolean;
}

interface Claim {
  wish: Wish;
  lease: CardLease;
  standing?: Standing;
  /** By `performance.now()`. */
  notBefore: number;
  failures: Backoff;
}

/** Asks the database whose each card is. It does so on the side, so that no click waits for it. */
export class Claims implements Turnstile, Disposable {
  /** The same after a restart. One home may have two folders in a shared room. */
  readonly #holder: string;
  readonly #rounds = new Serial();
  /** The cards that Discord has got from this machine. */
  readonly #posted = new Set<string>();
  /** By the id of the conflict. */
  #claims = new Map<string, Claim>();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: BridgeParts,
    private readonly onChange: () => void,
  ) {
    this.#holder = sha256(`${parts.ledger.home} ${parts.view().folder}`);
    parts.detach(this.#rounds.run(() => this.#load()));
  }

  /** Undefined until the database has said. */
  standingOf({ id }: Contest): Standing | undefined {
    return this.#claims.get(id)?.standing;
  }

  /** Takes all the conflicts that are open now. */
  follow(wishes: Wish[]): void {
    const earlier = this.#claims;
    this.#claims = new Map(wishes.map((wish) => [wish.contest.id, this.#claimFor(wish)]));
    const isSame = (id: string): boolean => earlier.has(id) && this.#claims.has(id);
    if (![...earlier.keys(), ...this.#claims.keys()].every(isSame)) {
      this.#askIn(0);
      this.onChange();
    }
  }

  /** A send may have waited for Discord so long that the conflict is settled, or its lease is lost. */
  async maySend(card: string): Promise<boolean> {
    const claim = this.#claimOf(card);
    if (!claim || !this.#isInSync) {
      return false;
    }
    const { id, path } = claim.wish.contest;
    const isOpen = (await readContests(this.parts, [path])).some((each) => each.id === id);
    return isOpen && (claim.standing === 'ours' || claim.lease.renew().catch(() => false));
  }

  onSent(card: string, isPosted: boolean): void {
    const claim = this.#claimOf(card);
    if (isPosted) {
      this.#posted.add(card);
    } else if (claim) {
      this.#posted.delete(card);
      claim.standing = undefined;
      claim.notBefore = performance.now() + claim.failures.next();
      // With the database away, it runs out instead.
      this.parts.detach(this.#rounds.run(() => claim.lease.release().catch(() => undefined)));
    }
    this.#askIn(0);
    this.onChange();
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  /** A machine that is behind may not have the ruling yet. */
  get #isInSync(): boolean {
    return isCaughtUp(this.parts.sharing.view);
  }

  #claimFor(wish: Wish): Claim {
    const known = this.#claims.get(wish.contest.id);
    if (known) {
      return Object.assign(known, { wish });
    }
    return {
      wish,
      lease: new CardLease(this.parts.sharing.leases, this.#holder, wish.contest.drafts),
      notBefore: earliestStart(wish),
      failures: new Backoff(LONGEST_PAUSE_MS, ASK_MS),
    };
  }

  #claimOf(card: string): Claim | undefined {
    return [...this.#claims.values()].find(({ wish }) => wish.card === card);
  }

  #askIn(ms: number): void {
    const { closing, detach } = this.parts;
    clearTimeout(this.#timer);
    if (this.#claims.size > 0 && !closing.aborted) {
      const ask = (): Promise<void> => this.#round().finally(() => this.#askIn(ASK_MS));
      this.#timer = setTimeout(() => detach(this.#rounds.run(ask)), ms).unref();
    }
  }

  async #round(): Promise<void> {
    const claims = [...this.#claims.values()];
    if (!this.#isInSync) {
      claims.forEach(suspend);
      return;
    }
    const open = claims.filter(({ standing }) => standing !== 'ours' && standing !== 'theirs');
    for (const claim of open) {
      await this.#ask(claim, this.#posted.has(claim.wish.card));
    }
  }

  /** A crash may have come between a card and the end of its lease. */
  async #load(): Promise<void> {
    const posts = await this.parts.outbox.openPosts('contest');
    posts.flatMap(({ subject }) => subject.id ?? []).forEach((card) => this.#posted.add(card));
  }

  async #ask(claim: Claim, isPosted: boolean): Promise<void> {
    const { wish, lease, standing, notBefore } = claim;
    const isDue = wish.canPost && !standing && performance.now() >= notBefore;
    if (!(isPosted || isDue) || this.parts.closing.aborted) {
      return;
    }
    try {
      claim.standing = await (isPosted ? lease.finish() : lease.take());
    } catch (error) {
      // The state of sharing tells the owner of an outage.
      this.parts.log.trace(`Discord: cannot claim a card: ${messageOf(error)}`);
    }
    if (claim.standing !== standing) {
      this.onChange();
    }
  }
}

function earliestStart({ canRule }: Wish): number {
  return performance.now() + (canRule ? 0 : HEAD_START_MS);
}

/** The database may come back from a backup, so it is told again which cards are this machine's. */
function suspend(claim: Claim): void {
  claim.standing = claim.standing === 'theirs' ? 'theirs' : undefined;
  claim.notBefore = Math.max(claim.notBefore, earliestStart(claim.wish));
}
