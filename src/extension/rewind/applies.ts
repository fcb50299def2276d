import type { AgentView, RoomView } from '../../room/views';
import type { Located } from '../rooms/conversations';

/** A removed agent's conversation cannot go on, and a knot's run is the rig's to repeat. */
export function canRewind(view: RoomView | undefined, agent: AgentView): boolean {
  return view?.agents.includes(agent) ?? false;
}

/** The words that the menus in package.json match. A conversation has a title once it has a past. */
export function rewindTraitsOf({ room, agent, conversation }: Located): string {
  return conversation.title !== undefined && canRewind(room.view, agent) ? 'rewindable' : '';
}
