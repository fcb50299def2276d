import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { exceeds, isContested } from '../../ledger/files/allowance';
import { conform } from '../../ledger/files/conform';
import { contentOf, isSameContent, type Content } from '../../ledger/files/content';
import { lackingOnDisk } from '../../ledger/files/missed';
import type { Edit } from '../../ledger/files/parts';
import type { ChangedFile } from '../../ledger/files/patches';
import { isSameSnapshot, type Snapshot } from '../../ledger/files/snapshot';
import { summarize } from '../../ledger/files/summary';
import type { Ledger } from '../../ledger/ledger';
import { OWNER, QUIPU } from '../authors';
import { keepBlob } from './blobs';
import type { Checkouts } from './checkouts';
import type { Claims } from './claims';
import { withLastEnding } from './last-ending';
import { findMoves } from './moves';
import { readSnapshot } from './read-snapshot';
import { missedByCall } from './readings';
import { missedByOutsider } from './stale-write';
import type { Suspect, Suspects, Suspicion } from './suspects';
import { isTornWrite } from './torn-write';
import { OUTSIDE, type Authorship, type TrackedFile } from './tracked-file';

export const SAVED: Authorship = { author: OWNER, source: 'saved', causes: [] };

/** A file to look at. */
export interface Sighting {
  tracked: TrackedFile;
  /** Present if it is known to have changed lately, with what it held before if that is known. */
  change?: { earlier?: Snapshot };
}

interface Found extends Partial<Suspicion> {
  tracked: TrackedFile;
  now: Snapshot;
  content: Content;
  /** Quipu has had nothing to do with the file so far. */
  isFirst?: boolean;
  earlier?: Snapshot;
}

/** What a change is taken to be. */
interface Account {
  content: Content;
  authorship: Authorship;
  missed?: string[];
}

type Moves = Pick<Authorship, 'movedFrom' | 'movedTo'>;

interface Parts {
  ledger: Ledger;
  checkouts: Checkouts;
  claims: Claims;
  suspects: Suspects;
  log: Log;
  /** How many bytes the versions of one file may take, where each is kept whole. */
  allowance: () => number;
}

/** Turns what is on disk, and not yet in the ledger, into edits by whoever made them. */
export class Recorder {
  constructor(private readonly parts: Parts) {}

  async catchUp(sightings: Sighting[]): Promise<void> {
    const found = sightings.flatMap((sighting) => this.#look(sighting) ?? []);
    const moves = movesAmong(found);
    const changes = new Map<Suspect, ChangedFile[]>();
    for (const each of found) {
      const { tracked, now, suspect } = each;
      const account = await this.#interpret(each, moves.get(tracked.path) ?? {});
      if (!account) {
        continue;
      }
      // With no wait from here on, the last edit and the summaries share one synced write.
      const { content, authorship, missed } = account;
      const edit = this.record(tracked, { now, content }, authorship, missed);
      if (edit && suspect && authorship !== SAVED) {
        const files = changes.get(suspect) ?? [];
        files.push(summarize(tracked.path, tracked.history, edit));
        changes.set(suspect, files);
      }
    }
    for (const [{ writer, record }, files] of changes) {
      writer.append({
        author: QUIPU,
        artifact: record.artifact,
        verb: 'workspace.changed',
        patch: { files },
        causes: files.map(({ edit }) => edit),
      });
    }
  }

  /** Records that the disk holds `now`, by an author who had `missed` some of the history. */
  record(
    tracked: TrackedFile,
    { now, content }: Pick<Found, 'now' | 'content'>,
    authorship: Authorship,
    missed = lackingOnDisk(tracked.history),
  ): Edit | undefined {
    const { history } = tracked;
    // After an erasure, only an agent's work is reason enough to record the erased text again.
    if (!authorship.call && (tracked.withholds(tracked.seen) || tracked.withholds(now))) {
      tracked.seen = now;
      tracked.ensureCleanBaseline();
      return undefined;
    }
    tracked.ensureBaseline(now);
    tracked.seen = now;
    const lacking = lackingOnDisk(history);
    if (isSameContent(content, history.current.content)) {
      if (lacking.length > 0) {
        tracked.markWritten();
      }
      return undefined;
    }
    if (lacking.length > 0 && isSameContent(content, history.without(lacking).content)) {
      return undefined;
    }
    // A draft that may lose is overwritten on disk, so it is kept whatever it takes.
    if (
      content.form.type === 'binary' &&
      missed.length === 0 &&
      !isContested(history) &&
      exceeds(history, content, this.parts.allowance())
    ) {
      return tracked.edit(content, { ...authorship, isUnkept: true });
    }
    keepBlob(this.parts.ledger, content, now);
    const isFromText = authorship.source === 'tool';
    const meant = isFromText ? conform(history.without(missed).content, content) : content;
    return tracked.edit(meant, authorship, missed);
  }

  /** Undefined if there is nothing to record. */
  #look({ tracked, change }: Sighting): Found | undefined {
    const { checkouts, suspects, log } = this.parts;
    const { file, history } = tracked;
    let now: Snapshot;
    try {
      now = readSnapshot(file);
    } catch (error) {
      log.warn(`Cannot look at ${file}: ${messageOf(error)}`);
      return undefined;
    }
    if (tracked.seen && isSameSnapshot(tracked.seen, now)) {
      return undefined;
    }
    const content = contentOf(now);
    if (!tracked.seen && !change) {
      // Whatever has happened to it did so before the calls that are running.
      tracked.seen = history.isEmpty ? now : undefined;
      return history.isEmpty ? undefined : { tracked, now, content };
    }
    const suspicion = suspects.behind(file, checkouts.folderAround(file));
    const earlier = tracked.seen ? undefined : change?.earlier;
    if (history.isEmpty && !tracked.seen) {
      const isNews = !earlier || !isSameSnapshot(earlier, now);
      return isNews ? { tracked, now, content, earlier, isFirst: true, ...suspicion } : undefined;
    }
    if (earlier && suspicion) {
      // It may have changed before the call too, while nobody was looking.
      this.record(tracked, { now: earlier, content: contentOf(earlier) }, OUTSIDE);
    }
    return { tracked, now, content, ...suspicion };
  }

  /** Undefined for a change that is not worth a history, or is nobody's edit. */
  async #interpret(found: Found, moves: Moves): Promise<Account | undefined> {
    const { ledger, claims, log } = this.parts;
    const { tracked, content, suspect, isUncertain } = found;
    const isMove = (moves.movedFrom ?? moves.movedTo) !== undefined;
    if (found.isFirst) {
      // A history begins with the work of an agent or the owner, or comes along with a rename.
      if (!suspect && !moves.movedFrom) {
        return undefined;
      }
      tracked.seen = found.earlier;
    }
    if (claims.holderOf(tracked.file) === OWNER.name) {
      return { content, authorship: SAVED };
    }
    if (!suspect && (await isTornWrite(ledger.store, tracked, found.now))) {
      log.warn(`${tracked.file} was left half written, so its merge is written again.`);
      tracked.seen = found.now;
      return undefined;
    }
    if (!suspect) {
      const missed = missedByOutsider(tracked.history, content);
      return { content, authorship: { ...OUTSIDE, ...moves }, missed };
    }
    tracked.ensureBaseline(found.now);
    const { record, writer } = suspect;
    const written = { content, isMove };
    const { missed, overwrites } = await missedByCall(ledger, suspect, tracked, written);
    const authorship: Authorship = {
      ...moves,
      author: writer.agent,
      causes: [record.head],
      source: record.call.kind === 'edit' ? 'tool' : 'shell',
      scope: writer.scope,
      call: record.artifact,
      isUncertain: isUncertain === true || undefined,
      overwrites,
    };
    const meant = withLastEnding(tracked.history.without(missed).content, content, record.call);
    return { content: meant, authorship, missed };
  }
}

function movesAmong(found: Found[]): Map<string, Moves> {
  const before = ({ tracked: { history, seen }, earlier = seen }: Found): Content =>
    history.isEmpty && earlier ? contentOf(earlier) : history.current.content;
  const isAbsent = ({ form }: Content): boolean => form.type === 'absent';
  const gone = found
    .filter(({ content, isFirst, suspect }) => isAbsent(content) && (!isFirst || suspect))
    .map((each) => ({ path: each.tracked.path, content: before(each) }))
    .filter(({ content }) => !isAbsent(content));
  const come = (gone.length > 0 ? found : [])
    .filter((each) => !isAbsent(each.content) && isAbsent(before(each)))
    .map(({ tracked, content }) => ({ path: tracked.path, content }));
  return new Map(
    findMoves(gone, come).flatMap(({ from, to }): [string, Moves][] => [
      [from, { movedTo: to }],
      [to, { movedFrom: from }],
    ]),
  );
}
