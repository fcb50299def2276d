import type { ActiveRig } from '../../room/rig/views';
import { pickOne } from '../pick-one';
import type { Rooms } from '../rooms/rooms';
import { knotsIn, rigsIn, shortPath, type LocatedRig, type LoomKnot } from './rigs';
import type { Target } from './row';

/** The rig of the target. Without one, the user picks among those that apply, if there are several. */
export async function chooseRig(
  rooms: Rooms,
  target: Target | undefined,
  applies: (rig: ActiveRig) => boolean = () => true,
): Promise<LocatedRig | undefined> {
  const rigs = rigsIn(rooms).filter(({ room, rig }) =>
    target?.rig === undefined ? applies(rig) : room.id === target.room && rig.folder === target.rig,
  );
  if (rigs.length === 0) {
    throw new Error('There is no rig in use that this applies to.');
  }
  return pickOne(rigs, 'Which rig?', ({ room, rig }) => [rig.name, room.folder.name]);
}

export async function chooseKnot(
  { rig }: LocatedRig,
  target: Target | undefined,
): Promise<LoomKnot | undefined> {
  const knots = knotsIn(rig).filter(
    ({ loom, id }) => target?.knot === undefined || (loom === target.loom && id === target.knot),
  );
  if (knots.length === 0) {
    const name = target?.knot === undefined ? '' : ` “${target.knot}”`;
    throw new Error(`${rig.name} has no knot${name} without errors.`);
  }
  return pickKnot(rig, knots);
}

export function pickKnot(rig: ActiveRig, knots: LoomKnot[]): Promise<LoomKnot | undefined> {
  return pickOne(knots, 'Which knot?', ({ id, loom, strandFolder }) => [
    id,
    `${loom} · ${shortPath(rig, strandFolder)}`,
  ]);
}
