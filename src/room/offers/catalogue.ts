import { pathOfArtifact, FILE_PATCHES } from '../../ledger/files/patches';
import { sha256 } from '../../ledger/hash';
import type { Roster } from '../../ledger/members/roster';
import { whyUnsafe } from '../../ledger/offers/unsafe-path';
import { worktreesIn, type Worktrees } from '../../ledger/offers/worktrees';
import type { Entry } from '../../ledger/record';
import { lastArrival } from '../last-arrival';
import { CacheWriter, readCache } from '../sharing/files';
import { digestSchema, FORMAT, type Digest } from './digest';
import { tellLosers } from './notes';
import { stampOf } from './place';
import { isContested, summaryOf, type Summary } from './summary';
import { survey, type OfferParts } from './survey';

const PAGE_SIZE = 500;
const MOOT_VERBS = ['workspace.kept', 'workspace.written'];
const VERBS = [...Object.keys(FILE_PATCHES), 'offer.ruled', 'offer.dismissed', 'agent.identity'];

/** A summary of each file that other members have worked on. One call at a time. */
export class Catalogue {
  readonly summaries = new Map<string, Summary>();
  readonly #due = new Set<string>();
  #roster: string | undefined;
  #cursor: Digest['cursor'] | undefined;
  #isSaved = true;

  constructor(
    private readonly room: OfferParts,
    private readonly file: string,
  ) {}

  /** Answers whether any of the entries bears on an offer. */
  note(entries: Pick<Entry, 'verb' | 'target' | 'synced'>[]): boolean {
    const paths = entries.flatMap(({ verb, target, synced }) => {
      if (verb === 'agent.identity') {
        return [...this.summaries.values()].filter(restsOnAgents).map(({ path }) => path);
      }
      const path = pathOfArtifact(target.artifact);
      // A member's next edit may have been waiting for a record that changes nothing itself.
      const matters = synced ?? (this.summaries.has(path) && !MOOT_VERBS.includes(verb));
      return VERBS.includes(verb) && matters ? [path] : [];
    });
    paths.forEach((path) => this.#due.add(path));
    return paths.length > 0;
  }

  /** The same for what has changed on disk, among the files that pass the test. */
  noteDisk(counts: (summary: Summary) => boolean = () => true): boolean {
    const changed = [...this.summaries.values()].filter(
      (summary) => counts(summary) && summary.stamp !== this.#stampOf(summary.path),
    );
    changed.forEach(({ path }) => this.#due.add(path));
    return changed.length > 0;
  }

  outdate(paths: Iterable<string> = this.summaries.keys()): void {
    [...paths].forEach((path) => this.#due.add(path));
  }

  /** Surveys each file that is due, until `signal` aborts. */
  async update(roster: Roster, signal: AbortSignal): Promise<void> {
    await this.room.ledger.flush();
    await this.#adopt(sha256(JSON.stringify([roster.founding, [...roster.members.values()]])));
    await this.#readArrivals(signal);
    const worktreesOf = worktreesIn(this.room.ledger.store);
    for (const path of [...this.#due]) {
      if (signal.aborted) {
        return;
      }
      this.#due.delete(path);
      try {
        await this.#survey(path, worktreesOf);
      } catch (error) {
        this.#due.add(path);
        throw error;
      }
    }
  }

  async save(): Promise<void> {
    const roster = this.#roster;
    const cursor = this.#cursor;
    if (roster && cursor && !this.#isSaved) {
      this.#isSaved = true;
      // A note that a summary stands for must be on disk before it.
      await this.room.ledger.flush();
      const due = [...this.#due];
      const summaries = [...this.summaries.values()];
      const digest: Digest = { format: FORMAT, roster, cursor, due, summaries };
      await new CacheWriter(this.file, () => digest, this.room.log).save();
    }
  }

  async #adopt(roster: string): Promise<void> {
    if (roster === this.#roster) {
      return;
    }
    const digest =
      this.#roster === undefined ? await readCache(this.file, digestSchema) : undefined;
    const [last] = digest ? await this.room.ledger.store.get([digest.cursor.hash]) : [];
    this.#roster = roster;
    this.#cursor = undefined;
    this.outdate();
    if (digest?.roster === roster && last?.seq === digest.cursor.seq) {
      this.#cursor = digest.cursor;
      digest.summaries.forEach((summary) => this.summaries.set(summary.path, summary));
      this.outdate(digest.due);
      this.noteDisk();
    }
  }

  /** Finds what no event has told of: all that came while nobody kept the summaries. */
  async #readArrivals(signal: AbortSignal): Promise<void> {
    const { raw } = this.room.ledger.store;
    const last = await lastArrival(raw);
    let arrivedAfter = this.#cursor?.seq ?? 0;
    while (last && arrivedAfter < last.seq) {
      if (signal.aborted) {
        return;
      }
      const page = await raw.query({ arrivedAfter, verbs: VERBS, limit: PAGE_SIZE });
      this.note(page);
      arrivedAfter = page[PAGE_SIZE - 1]?.seq ?? last.seq;
      this.#isSaved = false;
    }
    this.#cursor = last && { seq: last.seq, hash: last.hash };
  }

  async #survey(path: string, worktreesOf: () => Promise<Worktrees>): Promise<void> {
    const stamp = this.#stampOf(path);
    const found = await survey(this.room, path, worktreesOf);
    if (found) {
      await tellLosers(this.room, found);
      this.summaries.set(path, summaryOf(found, stamp));
    } else {
      this.summaries.delete(path);
    }
    this.#isSaved = false;
  }

  #stampOf(path: string): string | undefined {
    return whyUnsafe(path) ? undefined : stampOf(this.room.files.checkouts.fileOf(path));
  }
}

/** A verdict names the agents of its drafts, and a path that leads out may be in one's worktree. */
function restsOnAgents(summary: Summary): boolean {
  const fault = whyUnsafe(summary.path);
  return isContested(summary) || summary.refused.some(({ reason }) => reason === fault);
}
