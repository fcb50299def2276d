import { blocksOf, type Block, type BlockState } from '../../ledger/files/blocks';
import type { Hunk } from '../../ledger/files/parts';
import type { Open } from '../files/files';
import type { TrackedFile } from '../files/tracked-file';
import type { RoomParts } from '../parts';
import type { Part, Subject } from './commands';
import { workOf, type Work } from './subject';

export interface Selection {
  subject: Subject;
  parts?: Part[];
}

/** The selected blocks of one file. */
export interface Selected {
  tracked: TrackedFile;
  blocks: Block[];
}

/**
 * The selected blocks that are in one of the `states`. Files that renames join come as one family,
 * and any other file is a family by itself.
 */
export async function select(
  room: RoomParts,
  open: Open,
  { subject, parts }: Selection,
  states: BlockState[],
): Promise<Selected[][]> {
  const work = await workOf(room, subject);
  const wanted: Part[] = parts ?? [...work.edits.keys()].sort().map((path) => ({ path }));
  const visited = new Set<string>();

  async function visit(path: string, choose: (own: Selected) => Block[]): Promise<Selected[]> {
    if (visited.has(path)) {
      return [];
    }
    const tracked = await open(room.files.checkouts.fileOf(path));
    const own = { tracked, blocks: blocksOf(tracked.history, ownHunks(work, tracked)) };
    const blocks = choose(own).filter(({ state }) => states.includes(state));
    if (blocks.length === 0) {
      return [];
    }
    visited.add(path);
    const family = [{ tracked, blocks }];
    for (const hunk of blocks.flatMap(({ hunks }) => hunks)) {
      const other = otherPathOf(hunk);
      if (other !== undefined && work.edits.has(other)) {
        family.push(...(await visit(other, (partner) => otherHalves(partner.blocks, hunk, path))));
      }
    }
    return family;
  }

  const families: Selected[][] = [];
  for (const { path, hunks } of wanted) {
    assertChanged(work, path);
    families.push(await visit(path, (own) => (hunks ? named(own, hunks) : unkept(own))));
  }
  return families;
}

export function ownHunks({ edits }: Work, { path, history }: TrackedFile): Hunk[] {
  return (edits.get(path) ?? []).flatMap(({ edit }) => history.hunksOf(edit));
}

export function assertChanged({ author, edits }: Work, path: string): void {
  if (!edits.has(path)) {
    throw new Error(`${path} is not among these changes by ${author}.`);
  }
}

function named({ tracked, blocks }: Selected, ids: string[]): Block[] {
  const own = new Set(blocks.flatMap(({ hunks }) => hunks.map(({ id }) => id)));
  const stranger = ids.find((id) => !own.has(id));
  if (stranger !== undefined) {
    throw new Error(`The hunk ${stranger} is not among these changes to ${tracked.path}.`);
  }
  return blocksOf(tracked.history, tracked.history.hunks([...new Set(ids)]));
}

function unkept({ blocks }: Selected): Block[] {
  return blocks.filter(({ state }) => state !== 'kept');
}

function otherPathOf({ edit: { patch } }: Hunk): string | undefined {
  return patch.movedFrom ?? patch.movedTo;
}

function otherHalves(blocks: Block[], half: Hunk, path: string): Block[] {
  const isOtherHalf = (hunk: Hunk): boolean =>
    otherPathOf(hunk) === path && hunk.edit.patch.call === half.edit.patch.call;
  return blocks.filter(({ hunks }) => hunks.some(isOtherHalf));
}
