import { abridged } from '../../common/abridged';
import type { Conflict } from '../../ledger/files/conflicts';
import { describeContent, type Content } from '../../ledger/files/content';
import { regionOf, standingOf, type FileRecord, type Hunk } from '../../ledger/files/parts';
import type { InboxNote } from '../../ledger/files/patches';
import { contentIn, linesIn, type Version } from '../../ledger/files/version';
import { positionOf, type Position } from '../../ledger/folds/order';
import type { RoomState } from '../room-state';
import type { TrackedFile } from './tracked-file';
import { writerOf, writersOf } from './writers';

export const LONGEST_TEXT = 4000;
/** A note quotes no more places of one file than this. */
export const MOST_PLACES = 10;
export const GAP = '…\n';

export interface Letter {
  scope: string;
  note: InboxNote;
}

type Outcome = InboxNote['outcome'];

/** What to tell agents, now that `record` has changed the merge from what it was `before`. */
export function notesAbout(
  state: RoomState,
  { path, history }: TrackedFile,
  change: { record: FileRecord; before: Version; conflicts: Conflict[] },
): Letter[] {
  const { record, before, conflicts } = change;
  const { current } = history;
  const kindIn = ({ losses }: Version, hunk: Hunk): string | undefined => losses.get(hunk)?.kind;
  const isNews = (hunk: Hunk): boolean => kindIn(before, hunk) !== kindIn(current, hunk);
  const lettersTo = (hunks: Hunk[], note: Omit<InboxNote, 'agent' | 'path'>): Letter[] =>
    writersOf(state, hunks).flatMap(({ agent, scope }) =>
      agent && scope ? { scope, note: { ...note, agent, path, edits: editsIn(scope, hunks) } } : [],
    );

  const held = conflicts
    .filter(({ drafts }) => drafts.some(({ hunks }) => hunks.some(isNews)))
    .flatMap(({ drafts, line }) =>
      drafts.flatMap((draft) => {
        const theirs = drafts
          .filter((other) => other !== draft)
          .map(({ hunks, content }) => ({ author: authorOf(state, hunks), text: quote(content) }));
        const yours = quote(draft.content);
        return lettersTo(draft.hunks, { outcome: 'conflict', line, yours, theirs });
      }),
    );

  const outcomes: [Outcome, Hunk[]][] = (['overridden', 'declined', 'undone'] as const).map(
    (kind) => [kind, [...current.losses.keys()].filter((each) => kindIn(current, each) === kind)],
  );
  const settled = [
    ...outcomes.map(([outcome, hunks]) => [outcome, hunks.filter(isNews)] as const),
    ['stands', history.hunks(vindicatedBy(record))] as const,
  ].flatMap(([outcome, hunks]) =>
    byScope(hunks).flatMap((own) => lettersTo(own, { outcome, ...textsOf(state, current, own) })),
  );

  const overwrites = record.verb === 'workspace.edit' ? record.patch.overwrites : undefined;
  const unmerged = overwrites
    ? lettersTo(history.hunksOf(record.hash), {
        outcome: 'unmerged',
        line: 1,
        yours: quote(current.content),
        theirs: [
          { author: authorOf(state, history.hunks(overwrites)), text: quote(before.content) },
        ],
      })
    : [];
  return [...held, ...settled, ...unmerged];
}

function editsIn(scope: string, hunks: Hunk[]): Position[] {
  const edits = [...new Set(hunks.map(({ edit }) => edit))];
  return edits.filter(({ patch }) => patch.scope === scope).map(positionOf);
}

function vindicatedBy({ verb, patch }: FileRecord): string[] {
  if (verb === 'merge.resolve') {
    return patch.keeps;
  }
  return verb === 'workspace.redone' ? patch.hunks : [];
}

function byScope(hunks: Hunk[]): Hunk[][] {
  const scopes = new Set(hunks.map(({ edit }) => edit.patch.scope));
  return [...scopes].map((scope) => hunks.filter(({ edit }) => edit.patch.scope === scope));
}

/** What an agent's hunks say, and what the file holds in their place. */
function textsOf(
  state: RoomState,
  current: Version,
  hunks: Hunk[],
): Pick<InboxNote, 'line' | 'yours' | 'theirs'> {
  const own = new Set(hunks);
  const latest = hunks.filter(({ heirs }) => !heirs.some((heir) => own.has(heir)));
  const places = latest
    .map((hunk) => {
      const winners = current.losses.get(hunk)?.to ?? [];
      // A declined hunk has lost to no other, though one may stand in its place.
      const standing = [...hunk.rivals].filter((rival) => !current.losses.has(rival));
      return { hunk, winners, region: regionOf([hunk, ...winners, ...standing]) };
    })
    .sort((a, b) => (a.region.from < b.region.from ? -1 : 1))
    .slice(0, MOST_PLACES);
  const yours = places.map(({ hunk: { adds } }) => {
    const form = adds[0]?.form;
    return form && form.type !== 'text'
      ? describeContent({ form, lines: [] })
      : describeContent({ form: TEXT, lines: adds.map(({ text }) => text) });
  });
  const present = places.map(({ region }) => describeContent(contentIn(current, region)));
  const winners = places.flatMap((place) => place.winners);
  const text = abridged([...new Set(present)].join(GAP), LONGEST_TEXT);
  return {
    line: places[0] ? linesIn(current, places[0].region).from + 1 : 1,
    yours: abridged(yours.join(GAP), LONGEST_TEXT),
    theirs: [{ author: authorOf(state, winners), text }],
  };
}

const TEXT = { type: 'text', encoding: 'utf8', mode: 0 } as const;

/** Without a hunk of anyone else's, it was the owner's decision. */
function authorOf(state: RoomState, hunks: Hunk[]): string {
  const names = hunks.map(({ edit }) => {
    const { agent, name } = writerOf(state, edit);
    return agent ? name : standingOf(edit);
  });
  return [...new Set(names)].join(', ') || 'owner';
}

function quote(content: Content): string {
  return abridged(describeContent(content), LONGEST_TEXT);
}
