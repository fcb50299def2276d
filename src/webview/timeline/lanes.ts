import { nameOf } from '../../ledger/folds/actor';
import type { Participant, TimelineItem } from '../../room/timeline/views';

export interface Lane {
  name: string;
  /** Its centre, in pixels. */
  x: number;
  /** The class that gives it its colour. */
  tint: string;
}

export interface Lanes {
  /** By actor, from left to right. */
  byActor: Map<string, Lane>;
  width: number;
  /** Whether there is room for an initial above each. */
  isRoomy: boolean;
}

const MARGIN = 8;
const LANE_WIDTH = 22;
/** More lanes than fit in this move closer together. */
const WIDEST = 176;
const AGENT_TINTS = 5;
/** The owner and Quipu come first among the participants. */
const HOSTS = ['owner', 'quipu'];

/** One for each actor in sight, in the room's order. An actor's colour never changes. */
export function lanesOf(items: TimelineItem[], participants: Participant[]): Lanes {
  const rankOf = (actor: string): number => {
    const index = participants.findIndex(({ id }) => id === nameOf(actor));
    return index < 0 ? participants.length : index;
  };
  const names = new Map(items.map(({ actor, name }) => [actor, name]));
  const actors = [...names.keys()].sort((a, b) => rankOf(a) - rankOf(b) || a.localeCompare(b));
  const step = Math.min(LANE_WIDTH, WIDEST / Math.max(1, actors.length));
  const lanes = actors.map((actor, index): [string, Lane] => [
    actor,
    {
      name: names.get(actor) ?? '',
      x: MARGIN + step * (index + 0.5),
      tint: tintOf(actor, participants),
    },
  ]);
  const width = 2 * MARGIN + step * actors.length;
  return { byActor: new Map(lanes), width, isRoomy: step === LANE_WIDTH };
}

export function tintOf(actor: string, participants: Participant[]): string {
  const id = nameOf(actor);
  const agents = participants.filter((each) => !HOSTS.includes(each.id));
  const index = agents.findIndex((agent) => agent.id === id);
  return `tint-${HOSTS.includes(id) ? id : Math.max(0, index) % AGENT_TINTS}`;
}
