import { standingOf, type Edit, type Hunk } from '../../ledger/files/parts';
import { nameOf } from '../../ledger/folds/actor';
import type { RoomState } from '../room-state';
import type { Writer } from './views';

export function writerOf({ agents }: RoomState, edit: Edit): Writer {
  const standing = standingOf(edit);
  if (standing === 'owner' || standing === 'outside') {
    return { name: standing === 'owner' ? 'You' : 'An outside edit' };
  }
  const agent = nameOf(edit.actor);
  return { name: agents.get(agent)?.identity.name ?? agent, agent, scope: edit.patch.scope };
}

/** Each once. */
export function writersOf(state: RoomState, hunks: Hunk[]): Writer[] {
  const writers = [...new Set(hunks.map(({ edit }) => edit))].map((edit) => writerOf(state, edit));
  return [...new Map(writers.map((writer) => [writer.scope ?? writer.name, writer])).values()];
}
