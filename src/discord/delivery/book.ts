import { Recent } from '../../common/recent';
import { canonicalJson, sha256 } from '../../ledger/hash';
import type { Ledger, Statement } from '../../ledger/ledger';
import { readAll, readLatest, type Scan } from '../../ledger/reader';
import { ROOM_CHANNEL, type Hash, type Interaction } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';
import { QUIPU } from '../../room/authors';

export type Standing = Patch<'discord.posted'>;
export type Posting = Interaction<'discord.posting'>;

/** A post that Discord has: its latest record, and what is not worth one. */
export interface Page {
  standing: Standing;
  hash: Hash;
  /** The digest of what it shows, unless that is in doubt. */
  shown: string | undefined;
  /** When it may next be edited, by `performance.now()`. */
  restsUntil: number;
}

/** A `Standing` without the field that the book keeps itself. */
type Change = Omit<Standing, 'opening'> & { isOpen: boolean };

const CACHED_PAGES = 1000;

/** This home's records of its posts. A post is found by its key or its message in one lookup. */
export class Book {
  readonly #pages = new Recent<Page>(CACHED_PAGES);

  constructor(private readonly ledger: Ledger) {}

  get cachedPages(): Page[] {
    return this.#pages.all;
  }

  cached(key: string): Page | undefined {
    return this.#pages.get(key);
  }

  async page(key: string): Promise<Page | undefined> {
    const record = this.cached(key)
      ? undefined
      : await this.#latest(postArtifact(key), 'discord.posted');
    // One that was written meanwhile is newer.
    if (record?.verb === 'discord.posted' && !this.cached(key)) {
      const { patch, hash } = record;
      this.#pages.set(key, { standing: patch, hash, shown: patch.digest, restsUntil: 0 });
    }
    return this.cached(key);
  }

  async keyOf(messageId: string): Promise<string | undefined> {
    const record = await this.#latest(`discord:${messageId}`, 'discord.identified');
    return record?.verb === 'discord.identified' ? record.patch.post : undefined;
  }

  async openKeys(kind: Standing['about']['kind']): Promise<string[]> {
    const records = await this.#all({ verbs: ['discord.opened'], unless: ['discord.closed'] });
    return records.flatMap(({ verb, patch }) =>
      verb === 'discord.opened' && patch.kind === kind ? [patch.post] : [],
    );
  }

  /** The attempts to send a post, oldest first. */
  async postings(key: string): Promise<Posting[]> {
    const records = await this.#all({ artifacts: [postArtifact(key)], verbs: ['discord.posting'] });
    return records.filter((record) => record.verb === 'discord.posting');
  }

  /** The last attempt at each post that Discord is not known to have taken or refused. */
  async unanswered(): Promise<Posting[]> {
    const unless = ['discord.posted', 'discord.closed'];
    const records = await this.#all({ verbs: ['discord.posting'], unless });
    const postings = records.filter((record) => record.verb === 'discord.posting');
    return [...new Map(postings.map((each) => [each.target.artifact, each])).values()];
  }

  /** The post was refused or given up, so no later bridge need look for it. */
  abandon(key: string): void {
    this.#append(postArtifact(key), { verb: 'discord.closed', patch: {} }, []);
  }

  /** An attempt like an earlier one is the same record, so retries add none. */
  async announce(key: string, patch: Posting['patch'], causes: Hash[]): Promise<void> {
    this.#append(postArtifact(key), { verb: 'discord.posting', patch }, causes);
    await this.ledger.flush();
  }

  async add(change: Change, postings: Hash[]): Promise<Page> {
    const patch = { post: change.post };
    const artifact = `discord:${change.messageId}`;
    const identified = this.#append(artifact, { verb: 'discord.identified', patch }, postings);
    const page = { ...this.#draft(change, identified), shown: change.digest, restsUntil: 0 };
    await this.ledger.flush();
    this.#pages.set(change.post, page);
    return page;
  }

  /** Records nothing if nothing changes. */
  async amend(page: Page, amendment: Partial<Change>): Promise<void> {
    const { opening, ...rest } = page.standing;
    const before = { ...rest, isOpen: opening !== undefined };
    const change = { ...before, ...amendment };
    if (canonicalJson(change) !== canonicalJson(before)) {
      Object.assign(page, this.#draft(change, page.hash, opening));
      this.#pages.set(change.post, page);
      // The ledger reports a failure itself, and keeps the records until it can write them.
      await this.ledger.flush().catch(() => undefined);
    }
  }

  #draft(
    { isOpen, ...rest }: Change,
    cause: Hash,
    opened?: string,
  ): Pick<Page, 'standing' | 'hash'> {
    const { post, about } = rest;
    // A post can open again, so each time has an artifact of its own.
    const opening = isOpen ? (opened ?? `opening:${cause}`) : undefined;
    if (opening && !opened) {
      this.#append(opening, { verb: 'discord.opened', patch: { post, kind: about.kind } }, [cause]);
    } else if (opened && !opening) {
      this.#append(opened, { verb: 'discord.closed', patch: {} }, [cause]);
    }
    const standing = { ...rest, opening };
    const hash = this.#append(postArtifact(post), { verb: 'discord.posted', patch: standing }, [
      cause,
    ]);
    return { standing, hash };
  }

  #append(artifact: string, statement: Statement, causes: Hash[]): Hash {
    const draft = { ...statement, author: QUIPU, channel: ROOM_CHANNEL, artifact, causes };
    return this.ledger.append(draft).hash;
  }

  #latest(artifact: string, verb: Statement['verb']): Promise<Interaction | undefined> {
    const { store, home } = this.ledger;
    return readLatest(store, { home, artifacts: [artifact], verbs: [verb] });
  }

  #all(filter: Scan): Promise<Interaction[]> {
    return readAll(this.ledger.store, { ...filter, home: this.ledger.home });
  }
}

function postArtifact(key: string): string {
  return `post:${sha256(key).slice(0, 32)}`;
}
