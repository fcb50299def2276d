import { letterOf } from '../../../ledger/files/conflicts';
import type { Ledger } from '../../../ledger/ledger';
import { roleOf, signerOf } from '../../../ledger/members/roles';
import { memberName } from '../../../ledger/members/roster';
import { offersArtifact } from '../../../ledger/offers/patches';
import { readAll } from '../../../ledger/reader';
import type { Entry } from '../../../ledger/record';
import type { DraftView } from '../../../room/files/views';
import type { SharedConflict } from '../../../room/offers/views';
import type { BridgeParts } from '../../parts';
import type { Drafts } from '../conflict/card';
import type { Offer } from '../conflict/offers';

/** A conflict between members. Only the writers of this home's drafts have a `scope`. */
export interface Contest extends Drafts {
  /** `size` is the number of its hunks. */
  drafts: (DraftView & { size: number })[];
}

/** The names are members'. Without `draft`, the owner wrote a text of their own. */
export interface Ruling {
  by: string;
  draft?: { letter: string; from: string };
}

export function isMember({ members, home }: Ledger): boolean {
  return members.roster?.members.has(home) ?? false;
}

/** Those that are open now. Without `paths`, in every file. */
export async function readContests(
  { room, ledger }: BridgeParts,
  paths?: string[],
): Promise<Contest[]> {
  if (!isMember(ledger)) {
    return [];
  }
  const { verdicts } = await room.run({ type: 'readVerdicts', paths });
  return verdicts.flatMap(({ path, conflicts }) =>
    conflicts.map((conflict) => contestOf(path, conflict, ledger.home)),
  );
}

/** The latest ruling between the offer's drafts that the roster lets count. */
export async function readRuling(ledger: Ledger, offer: Offer): Promise<Ruling | undefined> {
  const { store, members } = ledger;
  const hunks = offer.drafts.map(({ hunk }) => hunk);
  const filter = { artifacts: [offersArtifact(offer.path)], verbs: ['offer.ruled'] };
  const ruling = (await readAll(store, filter))
    .filter((record) => record.verb === 'offer.ruled')
    .filter((record) => roleOf(record, members.roster) === 'owner')
    .findLast(({ patch: { keeps, drops } }) =>
      hunks.every((hunk) => keeps.includes(hunk) || drops.includes(hunk)),
    );
  if (!ruling) {
    return undefined;
  }
  const nameOf = (entry: Entry | undefined): string =>
    (entry && memberName(members.roster, signerOf(entry))) ?? 'a member';
  // An owner's text may keep a part of their own draft, beside hunks of its own.
  const { keeps } = ruling.patch;
  const index = offer.drafts.findIndex(
    ({ hunk, size }) => keeps.includes(hunk) && keeps.length === size,
  );
  const [edit] = await store.get(hunks[index]?.split('/', 1) ?? []);
  const draft = index === -1 ? undefined : { letter: letterOf(index), from: nameOf(edit) };
  return { by: nameOf(ruling), draft };
}

function contestOf(path: string, { id, drafts }: SharedConflict, here: string): Contest {
  return {
    id,
    path,
    // The first draft's, so that the card reads the same from any machine.
    line: drafts[0]?.places[0]?.line ?? 1,
    canWrite: drafts.some(({ isText }) => isText),
    drafts: drafts.map(({ letter, hash, hunks, authors, text, isText }) => ({
      letter,
      hash,
      text,
      isText,
      hunk: hunks[0] ?? hash,
      size: hunks.length,
      writers: authors.map(({ home, name, scope }) => (home === here ? { name, scope } : { name })),
      isShown: false,
    })),
  };
}
