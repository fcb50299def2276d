import { isSameContent } from '../../ledger/files/content';
import { FileHistory } from '../../ledger/files/history';
import { rulingOn, type Direction } from '../../ledger/files/reversal';
import type { Frontier } from '../../ledger/folds/frontier';
import { compare, type Position } from '../../ledger/folds/order';
import { readAll } from '../../ledger/reader';
import type { Patch } from '../../ledger/verbs';
import { OWNER } from '../authors';
import type { Open } from '../files/files';
import { TrackedFile } from '../files/tracked-file';
import type { RoomParts } from '../parts';
import { erasedStops } from '../review/erased';
import { previewOfOutcomes, stopsOf } from '../review/preview';
import { partsOf, planFor } from '../review/ruling';
import { filesOf, workOf } from '../review/subject';
import type { Preview, StopView } from '../review/views';

type Reversed = NonNullable<Patch<'frontier.rewind'>['files']>;
type Parts = Reversed['undone'];

type Due = Record<Direction, Parts> & { erased: StopView[] };

export interface FilePlan {
  preview: Preview;
  reversed: Reversed;
  /** Records it all at once. */
  carryOut: () => void;
}

interface Way {
  scope: string;
  frontier: Frontier;
  to: Position;
}

/**
 * How to put one conversation's edits back as they were at a record. Whether an edit can be redone
 * depends on what is undone first, so both steps are rehearsed on copies of the files' histories.
 */
export async function planFilesBack(room: RoomParts, open: Open, way: Way): Promise<FilePlan> {
  const copies = new Map<TrackedFile, TrackedFile>();
  const openCopy: Open = async (file) => {
    const tracked = await open(file);
    const copy = copies.get(tracked) ?? copyOf(room, tracked);
    copies.set(tracked, copy);
    return copy;
  };

  const due = await dueHunks(room, open, way);
  const subject = { scope: way.scope };
  const undoing = await planFor(room, openCopy, { subject, parts: due.undo, direction: 'undo' });
  const undoStops = stopsOf(room.state, undoing);
  for (const { tracked, free } of undoing) {
    const ruling = rulingOn(tracked.history, 'undo', free);
    const envelope = { hash: 'rehearsal', actor: OWNER.name, role: OWNER.role, time: Date.now() };
    tracked.history.add({ ...ruling, ...envelope });
  }
  const redoing = await planFor(room, openCopy, { subject, parts: due.redo, direction: 'redo' });

  const outcomes = [...copies].map(([{ path, file, history }, copy]) => {
    const [undone = [], redone = []] = [undoing, redoing].map(
      (plans) => plans.find(({ tracked }) => tracked === copy)?.free,
    );
    const after = copy.history.after(rulingOn(copy.history, 'redo', redone)).content;
    const blockCount = undone.length + redone.length;
    return { path, file, blockCount, now: history.current.content, after };
  });
  const changes = outcomes.filter(({ now, after }) => !isSameContent(now, after));
  const reversed = { undone: partsOf(undoing), redone: partsOf(redoing) };
  return {
    preview: previewOfOutcomes(changes, [
      ...due.erased,
      ...undoStops,
      ...stopsOf(room.state, redoing),
    ]),
    reversed,
    carryOut: () => [...copies.keys()].forEach((tracked) => record(tracked, reversed)),
  };
}

/** Edits made since then go, and what rewinds have done since to earlier ones is taken back. */
async function dueHunks(room: RoomParts, open: Open, { scope, frontier, to }: Way): Promise<Due> {
  const { edits } = await workOf(room, { scope });
  const later = await editsAfter(room, scope, to);
  const turnedFirst = new Map<string, Direction>();
  for (const { patch } of frontier.rewinds.filter((each) => compare(each, to) > 0).toReversed()) {
    const { undone = [], redone = [] } = patch.files ?? {};
    undone.flatMap(({ hunks }) => hunks).forEach((id) => turnedFirst.set(id, 'undo'));
    redone.flatMap(({ hunks }) => hunks).forEach((id) => turnedFirst.set(id, 'redo'));
  }
  const turnedEdits = new Set([...turnedFirst.keys()].map(editOfHunk));

  const due: Due = { undo: [], redo: [], erased: [] };
  for (const [path, changes] of [...edits].sort(([a], [b]) => a.localeCompare(b))) {
    const own = changes.filter(({ edit }) => later.has(edit) || turnedEdits.has(edit));
    if (own.length > 0) {
      const { history } = await open(room.files.checkouts.fileOf(path));
      const hunks = own.flatMap(({ edit }) => history.hunksOf(edit)).map(({ id }) => id);
      const isLater = (id: string): boolean => later.has(editOfHunk(id));
      const undo = hunks.filter((id) => isLater(id) || turnedFirst.get(id) === 'redo');
      const redo = hunks.filter((id) => !isLater(id) && turnedFirst.get(id) === 'undo');
      due.erased.push(...(await erasedStops(room, open, [[path, own]])));
      due.undo.push({ path, hunks: undo });
      due.redo.push({ path, hunks: redo });
    }
  }
  return due;
}

/** By when their calls began: what a stopped call has changed is recorded after its turn's end. */
async function editsAfter(
  { ledger }: RoomParts,
  scope: string,
  after: Position,
): Promise<Set<string>> {
  const verbs = ['tool.requested', 'workspace.changed'];
  const records = await readAll(ledger.store, { channel: scope, home: ledger.home, verbs, after });
  const calls = new Set(
    records.filter(({ verb }) => verb === 'tool.requested').map(({ target }) => target.artifact),
  );
  const changes = records.filter(({ target }) => calls.has(target.artifact)).flatMap(filesOf);
  return new Set(changes.map(({ edit }) => edit));
}

function editOfHunk(id: string): string {
  return id.slice(0, id.lastIndexOf('/'));
}

function copyOf({ ledger }: RoomParts, { path, file, history }: TrackedFile): TrackedFile {
  const copy = new FileHistory(history.lineage.records);
  return new TrackedFile(path, file, copy, { ledger, onRecord: () => undefined });
}

function record(tracked: TrackedFile, { undone, redone }: Reversed): void {
  const steps = [
    ['workspace.undone', undone],
    ['workspace.redone', redone],
  ] as const;
  tracked.asOneChange(() => {
    for (const [verb, parts] of steps) {
      for (const { hunks } of parts.filter(({ path }) => path === tracked.path)) {
        tracked.append(OWNER, { verb, patch: { parents: tracked.heads, hunks } }, []);
      }
    }
  });
}
