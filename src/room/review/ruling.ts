import { changesAnything, type BlockState } from '../../ledger/files/blocks';
import { planReversal, rulingOn, type Direction, type Stop } from '../../ledger/files/reversal';
import { OWNER } from '../authors';
import type { CommandOf, Result } from '../commands';
import type { Open } from '../files/files';
import type { RoomParts } from '../parts';
import type { Part } from './commands';
import { erasedStops } from './erased';
import { previewOf, type Plan } from './preview';
import { select, type Selected, type Selection } from './selection';
import { workOf } from './subject';
import type { Preview } from './views';

type Request = Selection & { direction: Direction };

const STATES: Record<Direction, BlockState[]> = {
  undo: ['open', 'kept', 'conflict'],
  redo: ['undone'],
};

export async function keepChanges(room: RoomParts, selection: Selection): Promise<void> {
  await room.files.use(async (open) => {
    for (const { tracked, blocks } of (await select(room, open, selection, ['open'])).flat()) {
      const hunks = blocks.flatMap((block) => block.hunks.map(({ id }) => id));
      const patch = { parents: tracked.heads, hunks };
      tracked.append(OWNER, { verb: 'workspace.kept', patch }, []);
    }
  });
  await room.ledger.flush();
}

export function previewReversal(room: RoomParts, request: Request): Promise<Preview> {
  return room.files.use(async (open) => {
    const { subject, parts, direction } = request;
    const preview = previewOf(room.state, direction, await planFor(room, open, request));
    const edits = [...(await workOf(room, subject)).edits].filter(
      ([path]) => parts?.some((part) => part.path === path && !part.hunks) ?? true,
    );
    return { ...preview, stops: [...preview.stops, ...(await erasedStops(room, open, edits))] };
  });
}

export async function reverseChanges(
  room: RoomParts,
  command: CommandOf<'reverseChanges'>,
): Promise<Result<'reverseChanges'>> {
  const { direction } = command;
  const done = await room.files.use(async (open) => {
    const plans = await planFor(room, open, command);
    if (previewOf(room.state, direction, plans).token !== command.token) {
      throw new Error(`Nothing was ${direction}ne: a file has changed since the preview.`);
    }
    const due = plans.filter(({ free }) => free.length > 0);
    for (const { tracked, free } of due) {
      tracked.append(OWNER, rulingOn(tracked.history, direction, free), []);
    }
    return due;
  });
  await room.ledger.flush();
  const files = done.map(({ tracked }) => tracked);
  return { parts: partsOf(done), delays: delaysOf(room, files) };
}

/** The hunks that are free to be reversed. */
export function partsOf(plans: Plan[]): Required<Part>[] {
  return plans
    .filter(({ free }) => free.length > 0)
    .map(({ tracked: { path }, free }) => ({
      path,
      hunks: free.flatMap(({ hunks }) => hunks.map(({ id }) => id)),
    }));
}

export function delaysOf(
  room: RoomParts,
  files: { path: string; file: string }[],
): Result<'reverseChanges'>['delays'] {
  return files.flatMap(({ path, file }) => {
    const delay = room.files.delayOf(file);
    return delay ? [{ path, reason: delay.reason }] : [];
  });
}

export async function planFor(room: RoomParts, open: Open, request: Request): Promise<Plan[]> {
  const families = await select(room, open, request, STATES[request.direction]);
  return families.flatMap((family) => planFamily(family, request.direction));
}

/** Half of a rename would leave the file in both places, or in neither. */
function planFamily(family: Selected[], direction: Direction): Plan[] {
  const isRename = family.length > 1;
  const plans = family.map(({ tracked, blocks }) => {
    // A name that a file had in passing shows no change, but links the first name to the last.
    const due = isRename ? blocks : blocks.filter(changesAnything);
    return { tracked, ...planReversal(tracked.history, direction, due) };
  });
  if (!isRename || plans.every(({ stops }) => stops.length === 0)) {
    return plans;
  }
  return plans.map(({ tracked, free, stops }) => ({
    tracked,
    free: [],
    stops: [...stops, ...free.map((block): Stop => ({ block, reason: 'rename', others: [] }))],
  }));
}
