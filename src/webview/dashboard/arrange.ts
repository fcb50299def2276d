import type { Presence } from '../../room/views';
import type { Card } from '../protocol/dashboard';

export const SORTS = { status: 'Status', name: 'Name', list: 'Agent list' };

export type Sort = keyof typeof SORTS;

export const PRESENCE_WORDS: Record<Presence, string> = {
  waiting: 'Awaiting input',
  error: 'Error',
  working: 'Working',
  idle: 'Idle',
  stopped: 'Stopped',
};

/** What needs the owner most comes first. */
const URGENCY: Presence[] = ['waiting', 'error', 'working', 'idle', 'stopped'];

export function isSort(text: string): text is Sort {
  return Object.hasOwn(SORTS, text);
}

/** Cards that tie keep the order of the agent list. */
export function sorted(cards: Card[], sort: Sort): Card[] {
  switch (sort) {
    case 'status':
      return cards.toSorted((a, b) => URGENCY.indexOf(a.presence) - URGENCY.indexOf(b.presence));
    case 'name':
      return cards.toSorted((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
    case 'list':
      return cards;
  }
}

/** The cards in the places that `before` had. One that has gone keeps its own, and new ones follow. */
export function inPlacesOf(before: Card[], cards: Card[]): Card[] {
  const byKey = new Map(cards.map((card) => [card.key, card]));
  const placed = before.map((card) => byKey.get(card.key) ?? gone(card));
  return [...placed, ...cards.filter((card) => !placed.includes(card))];
}

/** How many agents stand each way. A shell is no worker, and does not count. */
export function tally(cards: Card[]): { presence: Presence; count: number }[] {
  return URGENCY.map((presence) => ({
    presence,
    count: cards.filter((card) => !card.isShell && card.presence === presence).length,
  })).filter(({ count }) => count > 0);
}

function gone(card: Card): Card {
  return { ...card, presence: 'stopped', obstacle: 'It is no longer here.', queued: 0, held: 0 };
}
