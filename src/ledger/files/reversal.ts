import { netChangeOf, opponentsOf, type Block } from './blocks';
import type { FileHistory, Ruling } from './history';
import { overlapsBetween } from './overlap';
import type { Hunk } from './parts';

export type Direction = 'undo' | 'redo';

/** A block that stays as it is. */
export interface Stop {
  block: Block;
  /** `orphan`: it changes lines that are undone. `rename`: the rename's other half has stopped. */
  reason: 'overlap' | 'conflict' | 'notKept' | 'orphan' | 'rename';
  /** The hunks in its way. */
  others: Hunk[];
}

/** How far some blocks can be undone or redone without touching any other work. */
export interface Reversal {
  free: Block[];
  stops: Stop[];
}

export function planReversal(
  history: FileHistory,
  direction: Direction,
  blocks: Block[],
): Reversal {
  const chosen = new Set(blocks.flatMap(({ hunks }) => hunks));
  const stops = blocks.flatMap((block) => stopOf(history, direction, block, chosen) ?? []);
  if (stops.length === 0) {
    return tryOut(history, direction, blocks);
  }
  // A block that stays may be in the way of another.
  const others = blocks.filter((block) => !stops.some((stop) => stop.block === block));
  const rest = planReversal(history, direction, others);
  return { free: rest.free, stops: [...stops, ...rest.stops] };
}

export function rulingOn(history: FileHistory, direction: Direction, blocks: Block[]): Ruling {
  const hunks = blocks.flatMap((block) => block.hunks.map(({ id }) => id));
  const verb = direction === 'undo' ? 'workspace.undone' : 'workspace.redone';
  return { verb, patch: { parents: history.lineage.heads, hunks } };
}

/** Whether Quipu has the bytes of both sides, so that an undo can be made and taken back. */
export function isReversible(block: Block): boolean {
  const { before, after } = netChangeOf(block);
  return !before.isLost && !after.isLost;
}

function stopOf(
  history: FileHistory,
  direction: Direction,
  block: Block,
  chosen: Set<Hunk>,
): Stop | undefined {
  if (block.state === 'conflict') {
    const others = block.hunks.flatMap((hunk) => opponentsOf(history, hunk));
    return { block, reason: 'conflict', others };
  }
  if (!isReversible(block)) {
    return { block, reason: 'notKept', others: [] };
  }
  const { losses } = history.current;
  const counts = (other: Hunk): boolean =>
    !chosen.has(other) && (!losses.has(other) || losses.get(other)?.kind === 'conflict');
  const bound = block.hunks.flatMap((hunk) => [
    ...(direction === 'undo' ? hunk.heirs : hunk.rivals),
  ]);
  // Lines that only go away can meet no hunk but their heirs.
  const returning = block.hunks.filter(({ removes }) => direction === 'redo' || removes.length > 0);
  const crossed = overlapsBetween(returning, hunksAfter(history, block).filter(counts)).flat();
  const others = [...bound, ...crossed].filter(counts);
  return others.length > 0 ? { block, reason: 'overlap', others } : undefined;
}

function hunksAfter(history: FileHistory, { hunks }: Block): Hunk[] {
  const { records } = history.lineage;
  const edits = new Set(hunks.map(({ edit }) => edit.hash));
  const first = records.findIndex(({ hash }) => edits.has(hash));
  return records.slice(first + 1).flatMap(({ hash }) => history.hunksOf(hash));
}

/** The merge has the last word. Only if it objects to the whole is each block put to it. */
function tryOut(history: FileHistory, direction: Direction, blocks: Block[]): Reversal {
  if (upsetBy(history, direction, blocks).length === 0) {
    return { free: blocks, stops: [] };
  }
  const reversal: Reversal = { free: [], stops: [] };
  for (const block of blocks) {
    const upset = upsetBy(history, direction, [...reversal.free, block]);
    const others = upset.filter((hunk) => !block.hunks.includes(hunk));
    if (upset.length === 0) {
      reversal.free.push(block);
    } else {
      reversal.stops.push({ block, reason: others.length > 0 ? 'overlap' : 'orphan', others });
    }
  }
  return reversal;
}

/** The hunks that would not end up as meant, with those that they would lose to. */
function upsetBy(history: FileHistory, direction: Direction, blocks: Block[]): Hunk[] {
  const chosen = new Set(blocks.flatMap(({ hunks }) => hunks));
  const before = history.current.losses;
  const after = history.after(rulingOn(history, direction, blocks)).losses;
  const isUpset = (hunk: Hunk): boolean => {
    if (chosen.has(hunk)) {
      return after.has(hunk) !== (direction === 'undo');
    }
    // A redo may bring back what had fallen with the undo.
    return after.has(hunk) ? !before.has(hunk) : direction === 'undo';
  };
  return [...new Set([...chosen, ...before.keys(), ...after.keys()])]
    .filter(isUpset)
    .flatMap((hunk) => [hunk, ...(after.get(hunk)?.to ?? [])]);
}
