import { isLost } from './allowance';
import { isSameContent, type Content } from './content';
import type { FileHistory } from './history';
import { regionOf, type Hunk, type Line, type Region } from './parts';
import type { Form } from './patches';
import { linesIn } from './version';

/** The first two are in the file. One in a `conflict` may be. A `twin` is there as another's. */
export type BlockState =
  'open' | 'kept' | 'undone' | 'conflict' | 'overridden' | 'declined' | 'twin';

/** Hunks that have fared alike and have no other line between them: one change, to a reader. */
export interface Block {
  state: BlockState;
  hunks: Hunk[];
  region: Region;
}

/** One side of a block's net change. It has a form only if the block changes that. */
export interface Side {
  form?: Form;
  lines: string[];
  /** The ledger does not have its bytes. */
  isLost: boolean;
}

/** In the order of the file. */
export function blocksOf(history: FileHistory, hunks: Hunk[]): Block[] {
  const { current } = history;
  const fateOf = fatesIn(history);
  const placed = hunks
    .map((hunk) => ({ hunk, region: regionOf([hunk]) }))
    .sort((a, b) => (a.region.from < b.region.from ? -1 : 1));
  const touches = (above: Region, below: Region): boolean => {
    const { from, to } = linesIn(current, { from: above.to + 1, to: below.from - 1 });
    return from === to;
  };

  const blocks: Block[] = [];
  const latest = new Map<string, Block>();
  for (const { hunk, region } of placed) {
    const { state, mark = state } = fateOf(hunk);
    const last = latest.get(mark);
    if (last && touches(last.region, region)) {
      last.hunks.push(hunk);
      last.region.to = Math.max(last.region.to, region.to);
    } else {
      const block = { state, hunks: [hunk], region };
      blocks.push(block);
      latest.set(mark, block);
    }
  }
  return blocks;
}

/** Leaves out the lines that the block both adds and removes. */
export function netChangeOf({ hunks }: Block): { before: Side; after: Side } {
  const added = new Set(hunks.flatMap(({ adds }) => adds));
  const removed = new Set(hunks.flatMap(({ removes }) => removes));
  return { before: sideOf(removed, added), after: sideOf(added, removed) };
}

/** False where an author has changed lines and changed them back. */
export function changesAnything(block: Block): boolean {
  const { before, after } = netChangeOf(block);
  const asContent = ({ form = { type: 'absent' }, lines }: Side): Content => ({ form, lines });
  return !isSameContent(asContent(before), asContent(after));
}

/** What stands against a hunk, or is held back by it. */
export function opponentsOf({ current: { losses } }: FileHistory, hunk: Hunk): Hunk[] {
  const isHeld = (rival: Hunk): boolean => losses.get(rival)?.kind === 'conflict';
  return losses.get(hunk)?.to ?? [...hunk.rivals].filter(isHeld);
}

function sideOf(lines: Set<Line>, others: Set<Line>): Side {
  const net = [...lines].filter((line) => !others.has(line)).sort((a, b) => a.place - b.place);
  return {
    form: net.find(({ form }) => form)?.form,
    lines: net.filter(({ form }) => !form).map(({ text }) => text),
    isLost: net.some(isLost),
  };
}

/** `mark` tells undos apart: two tries at one line, each undone, cannot come back as one block. */
function fatesIn(history: FileHistory): (hunk: Hunk) => { state: BlockState; mark?: string } {
  const { losses } = history.current;
  const contested = new Set(
    [...losses.values()].filter(({ kind }) => kind === 'conflict').flatMap(({ to }) => to),
  );
  const kept = new Set<string>();
  const undoneBy = new Map<string, string>();
  for (const { verb, patch, hash, role } of history.lineage.records) {
    if (verb === 'workspace.kept' && role === 'owner') {
      patch.hunks.forEach((id) => kept.add(id));
    } else if (verb === 'workspace.undone') {
      patch.hunks.forEach((id) => undoneBy.set(id, hash));
    }
  }
  return (hunk) => {
    const kind = losses.get(hunk)?.kind;
    if (kind === 'undone' || kind === 'unseen') {
      return { state: 'undone', mark: undoneBy.get(hunk.id) };
    }
    const standing = kept.has(hunk.id) ? 'kept' : 'open';
    return { state: kind ?? (contested.has(hunk) ? 'conflict' : standing) };
  };
}
