import { contentOf, isSameContent, type Content } from '../../ledger/files/content';
import type { Hunk } from '../../ledger/files/parts';
import { LARGEST_KEPT_BYTES, type Snapshot } from '../../ledger/files/snapshot';
import type { Copy } from '../../ledger/offers/copies';
import { takenWith } from '../../ledger/offers/lacking';
import { within } from '../../ledger/offers/spans';
import { snapshotOf } from '../files/blobs';
import { assess, movesOf, type Assessment, type OfferedPiece } from './assess';
import type { OfferSelection } from './commands';
import { merged, UNFIT_CHARACTERS } from './merge';
import { suppose } from './own-copy';
import { whyNotNow } from './place';
import type { OfferParts, Survey } from './survey';
import type { Offer, OfferPreview } from './views';

const REASONS = {
  conflict: 'It is in a conflict, on which no owner has ruled.',
  misfit: 'The lines here are not those that it changed.',
};

/** What taking would do to one file. */
export interface FilePlan extends Pick<Offer, 'path' | 'movedFrom' | 'movedTo'> {
  taking?: Taking;
  left: OfferPreview['left'];
  /** The ids of all the hunks that are offered or refused, whether they are taken or left. */
  shown: string[];
}

export interface Taking {
  file: string;
  before: Content;
  after: Content;
  snapshot: Snapshot;
  members: string[];
  /** Those that show in what is taken. */
  hunks: Hunk[];
  /** The ids of the hunks of which nothing is left to take. */
  taken: string[];
}

type Merging = Pick<Taking, 'members' | 'hunks' | 'taken'>;

/** It uses up the survey, in whose history it supposes each member's changes in turn. */
export async function planFile(
  room: OfferParts,
  found: Survey,
  { member: only, replaces = false }: OfferSelection,
): Promise<FilePlan> {
  const { path, here, work } = found;
  const members = [...work.keys()].filter((member) => only === undefined || member === only);
  const offered = members.map((member) => ({ member, ...assess(found, member) }));
  const shown = offered.flatMap(({ member, pieces, refusal }) =>
    refusal ? (work.get(member) ?? []) : pieces.flatMap(({ hunks }) => hunks.map(({ id }) => id)),
  );
  const plan = { path, shown, ...movesOf(offered.flatMap(({ pieces }) => pieces)) };
  const before = here?.history.current.content;
  const merging: Merging = { members: [], hunks: [], taken: [] };
  const left = new Map(offered.map((each) => [each.member, leftOf(path, each)]));

  // One member's change may be built on another's, and fit only after it.
  const copies = here?.others.filter(({ member }) => members.includes(member.home)) ?? [];
  for (const copy of copies.length > 1 ? [...copies, ...copies] : copies) {
    const member = copy.member.home;
    left.set(member, leftOf(path, { member, ...mergeInto(found, copy, replaces, merging) }));
  }
  const rest = [...left.values()].flat();
  if (!here || !before || merging.members.length === 0) {
    return { ...plan, left: rest };
  }
  const snapshot =
    (await whyNotNow(room, path, before)) ?? (await bytesOf(room, here.history.current.content));
  if (typeof snapshot === 'string') {
    const refusals = merging.members.flatMap((member) =>
      leftOf(path, { member, refusal: snapshot }),
    );
    return { ...plan, left: [...rest, ...refusals] };
  }
  // What the disk will be found to hold, whatever another home has called a line.
  const after = contentOf(snapshot);
  const taking = { ...merging, file: here.file, before, after, snapshot };
  return { ...plan, left: rest, taking: isSameContent(before, after) ? undefined : taking };
}

/** Adds what it takes to `merging`, and answers with the rest. */
function mergeInto(
  found: Survey,
  copy: Copy,
  replaces: boolean,
  merging: Merging,
): Partial<Assessment> {
  const { home } = copy.member;
  const { pieces, withheld, refusal } = assess(found, home);
  const isDue = ({ fit }: OfferedPiece): boolean => replaces || fit === 'fits' || fit === 'wins';
  const due = pieces.filter(isDue);
  const rest = pieces.filter((piece) => !isDue(piece));
  const history = found.here?.history;
  if (!history || due.length === 0) {
    return { pieces, refusal };
  }
  const theirs = copy.history.current.content;
  const splices = due.map((piece) => ({
    lines: within(theirs.lines, piece.theirs),
    span: piece.ours,
  }));
  const content = merged(history.current.content, theirs, splices);
  if (!content) {
    return { refusal: UNFIT_CHARACTERS };
  }
  const taken = takenWith({ theirs: copy.history, ours: history }, due, [...withheld, ...rest]);
  suppose(history, content, { source: 'resolution', taken });
  merging.members = [...new Set([...merging.members, home])];
  merging.hunks = [...merging.hunks, ...due.flatMap(({ hunks }) => hunks)];
  merging.taken = [...merging.taken, ...taken];
  return { pieces: rest };
}

function leftOf(
  path: string,
  { member, pieces = [], refusal }: Partial<Assessment> & { member: string },
): OfferPreview['left'] {
  if (refusal) {
    return [{ path, member, reason: refusal, canReplace: false }];
  }
  return pieces.map(({ fit, ours, isWhole }) => ({
    path,
    member,
    reason: fit === 'conflict' ? REASONS.conflict : REASONS.misfit,
    line: isWhole ? undefined : ours.from + 1,
    canReplace: true,
  }));
}

/** Or why there are none to write. */
async function bytesOf({ ledger }: OfferParts, content: Content): Promise<Snapshot | string> {
  const snapshot = await snapshotOf(ledger.store, content).catch(() => undefined);
  if (!snapshot) {
    return 'The ledger has no bytes that match its hash.';
  }
  const isHuge = snapshot.type === 'file' && snapshot.bytes.length > LARGEST_KEPT_BYTES;
  return isHuge ? 'It is too large to keep.' : snapshot;
}
