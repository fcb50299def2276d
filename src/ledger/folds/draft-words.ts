import type { InboxNote } from '../files/patches';
import type { DraftRow } from './rows';

const HEADLINES: Record<DraftRow['outcome'], string> = {
  overridden: 'Draft overridden',
  conflict: 'Draft held in a conflict',
  declined: 'Draft declined',
  undone: 'Edit undone',
  stands: 'Draft kept',
  unmerged: 'Unread change written over',
};

const AUTHORS = new Map([
  ['owner', 'You'],
  ['outside', 'An outside edit'],
]);

export interface Passage {
  caption: string;
  /** Empty for no lines. */
  text: string;
}

/** To be followed by the place in the file. */
export function headlineOf({ outcome }: DraftRow): string {
  return `${HEADLINES[outcome]} at`;
}

/** The agent's text, then what stands in its place or against it. `member` is its owner, if not you. */
export function passagesOf({ outcome, yours, theirs }: InboxNote, member?: string): Passage[] {
  const others = outcome === 'stands' ? [] : theirs;
  return [
    { caption: 'The agent wrote', text: yours },
    ...others.map(({ author, text }) => ({ caption: captionOf(outcome, author, member), text })),
  ];
}

function captionOf(outcome: DraftRow['outcome'], author: string, member?: string): string {
  const name = (author === 'owner' ? member : undefined) ?? AUTHORS.get(author) ?? author;
  if (outcome === 'overridden') {
    return `${name} wrote, and won`;
  }
  return outcome === 'conflict' || outcome === 'unmerged' ? `${name} wrote` : 'In its place';
}
