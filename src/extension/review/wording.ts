import { counted } from '../../common/counted';
import type { BlockView, ListedFile } from '../../room/review/views';
import { dotted } from '../dotted';

export type Action = 'keep' | 'undo' | 'redo';

const UNCERTAIN = 'author uncertain';

/** The menus of package.json look for these words. */
export function actionsOn({ state, canUndo }: BlockView): Action[] {
  const table: Record<Action, boolean> = {
    keep: state === 'open',
    undo: (state === 'open' || state === 'kept') && canUndo,
    redo: state === 'undone',
  };
  return (['keep', 'undo', 'redo'] as const).filter((action) => table[action]);
}

/** For a file or a whole review, where Undo leaves what has been kept. */
export function actionsOnAll(blocks: BlockView[] | undefined): Action[] {
  if (!blocks) {
    return ['keep', 'undo', 'redo'];
  }
  return [...new Set(blocks.filter(({ state }) => state !== 'kept').flatMap(actionsOn))];
}

export function describeBlock(block: BlockView): string {
  return dotted(
    sizeOf([block]),
    standingOf(block),
    block.isUncertain && UNCERTAIN,
    !block.canUndo && 'undo unavailable',
  );
}

export function describeFile(file: ListedFile, blocks: BlockView[] = []): string {
  const states = new Set(blocks.map(({ state }) => state));
  const [only] = states.size === 1 ? states : [];
  return dotted(
    changeOf(file),
    sizeOf(blocks),
    (only === 'kept' || only === 'undone') && only,
    states.has('conflict') && 'in conflict',
    file.isUncertain === true && UNCERTAIN,
    blocks.some(({ canUndo }) => !canUndo) && 'undo unavailable',
  );
}

/** Such as "2 changes in a.txt" or "5 changes in 3 files". */
export function describeExtent(files: { path: string; blockCount: number }[]): string {
  const count = files.reduce((sum, { blockCount }) => sum + blockCount, 0);
  const where = files.length === 1 ? files[0]?.path : counted(files.length, 'file');
  return `${counted(count, 'change')} in ${where ?? ''}`;
}

export function changeOf({
  change,
  movedFrom,
  movedTo,
}: Pick<ListedFile, 'change' | 'movedFrom' | 'movedTo'>): string | false {
  switch (change) {
    case 'created':
      return movedFrom === undefined ? 'new' : `renamed from ${movedFrom}`;
    case 'deleted':
      return movedTo === undefined ? 'deleted' : `renamed to ${movedTo}`;
    case 'modified':
      return false;
  }
}

function standingOf({ state, others }: BlockView): string | false {
  const names = others.map((name) => name.replace(/^(You|An outside edit)$/, lowered)).join(', ');
  switch (state) {
    case 'open':
      return names !== '' && `since changed by ${names}`;
    case 'kept':
    case 'undone':
      return state;
    case 'conflict':
      return `in conflict with ${names}`;
    case 'overridden':
      return names === '' ? 'overridden' : `overridden by ${names}`;
    case 'declined':
      return 'not taken in a conflict';
    case 'twin':
      return `also made by ${names}`;
  }
}

function sizeOf(blocks: BlockView[]): string {
  const total = (key: 'added' | 'removed', sign: string): string | false => {
    const sum = blocks.reduce((count, block) => count + block[key], 0);
    return sum > 0 && `${sign}${sum}`;
  };
  return [total('added', '+'), total('removed', '−')].filter(Boolean).join(' ');
}

function lowered(name: string): string {
  return name.toLowerCase();
}
