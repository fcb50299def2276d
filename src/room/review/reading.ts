import {
  blocksOf,
  changesAnything,
  netChangeOf,
  opponentsOf,
  type Block,
  type Side,
} from '../../ledger/files/blocks';
import { describeContent } from '../../ledger/files/content';
import type { FileHistory } from '../../ledger/files/history';
import { diffLines } from '../../ledger/files/line-diff';
import { regionOf, withHeirs, type Hunk } from '../../ledger/files/parts';
import { isReversible } from '../../ledger/files/reversal';
import { readable } from '../../ledger/files/stray-bytes';
import { linesIn } from '../../ledger/files/version';
import type { CommandOf } from '../commands';
import type { TrackedFile } from '../files/tracked-file';
import { writersOf } from '../files/writers';
import type { RoomParts } from '../parts';
import type { RoomState } from '../room-state';
import { assertChanged, ownHunks } from './selection';
import { workOf, type Work } from './subject';
import type { BlockView, FileChanges } from './views';

const LONGEST_SUMMARY = 120;

export async function readChanges(
  room: RoomParts,
  { subject, paths }: CommandOf<'readChanges'>,
): Promise<FileChanges[]> {
  const { files, state } = room;
  const work = await workOf(room, subject);
  const changes: FileChanges[] = [];
  for (const path of paths) {
    assertChanged(work, path);
    const file = files.checkouts.fileOf(path);
    const describe = (tracked: TrackedFile): FileChanges => describeFile(state, work, tracked);
    // A look at the disk would record what a running call has only half written.
    const isBusy = files.suspects.hasCommand || files.claims.holderOf(file) !== undefined;
    const described = await (isBusy
      ? files.peek(file, describe)
      : files.use(async (open) => describe(await open(file))));
    changes.push({ ...described, delay: files.delayOf(file)?.reason });
  }
  return changes;
}

/** Where the block is in the merged text, with what has since taken the place of its lines. */
export function placeOf(
  history: FileHistory,
  { hunks }: Block,
): Pick<BlockView, 'line' | 'lineCount'> {
  const opponents = hunks.flatMap((hunk) => opponentsOf(history, hunk));
  const stands = (heir: Hunk): boolean => !history.current.losses.has(heir);
  const region = regionOf([...withHeirs([...hunks, ...opponents], stands)]);
  const { from, to } = linesIn(history.current, region);
  return { line: from + 1, lineCount: to - from };
}

export function namesOf(state: RoomState, hunks: Hunk[]): string[] {
  return [...new Set(writersOf(state, hunks).map(({ name }) => name))];
}

function describeFile(state: RoomState, work: Work, tracked: TrackedFile): FileChanges {
  const { path, history } = tracked;
  const own = ownHunks(work, tracked);
  const { content } = history.current;
  return {
    path,
    before: describeContent(history.without(own.map(({ id }) => id)).content),
    now: describeContent(content),
    isText: content.form.type === 'text',
    blocks: blocksOf(history, own)
      .filter(changesAnything)
      .map((block) => describeBlock(state, history, block)),
  };
}

function describeBlock(state: RoomState, history: FileHistory, block: Block): BlockView {
  const { hunks } = block;
  const { before, after } = netChangeOf(block);
  const differences = diffLines(before.lines, after.lines);
  const removed = differences.flatMap(({ from, to }) => before.lines.slice(from, to));
  const added = differences.flatMap(({ newFrom, newTo }) => after.lines.slice(newFrom, newTo));
  const words = [...added, ...removed].map((line) => line.trim()).find(Boolean);
  return {
    hunks: hunks.map(({ id }) => id),
    state: block.state,
    ...placeOf(history, block),
    added: added.length,
    removed: removed.length,
    summary:
      formChange(before, after) ?? readable(words ?? 'Blank lines').slice(0, LONGEST_SUMMARY),
    others: namesOf(state, othersAt(history, block)),
    isUncertain: hunks.some(({ edit }) => edit.patch.isUncertain),
    canUndo: isReversible(block),
  };
}

function othersAt(history: FileHistory, { state, hunks }: Block): Hunk[] {
  const own = new Set(hunks);
  return state === 'open' || state === 'kept'
    ? hunks
        .flatMap(({ heirs }) => heirs)
        .filter((heir) => !own.has(heir) && !history.current.losses.has(heir))
    : hunks.flatMap((hunk) => opponentsOf(history, hunk));
}

function formChange({ form: before }: Side, { form: after }: Side): string | undefined {
  if (!before || !after) {
    return undefined;
  }
  if (before.type === 'absent' || after.type === 'absent') {
    return after.type === 'absent' ? 'Deleted file' : 'New file';
  }
  if (before.type === 'text' && after.type === 'text' && before.mode !== after.mode) {
    return `Mode ${before.mode.toString(8)} to ${after.mode.toString(8)}`;
  }
  return 'Whole file';
}
