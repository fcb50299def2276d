import type { InboxNote } from '../files/patches';
import type { Fold } from './fold';
import { positionOf, type Position } from './order';

/** A note to an agent about one of its drafts. */
export interface OpenNote extends InboxNote {
  id: string;
  /** The conversation in which the draft was made. */
  scope: string;
  position: Position;
  isDelivered: boolean;
}

export const noteFold: Fold<OpenNote> = (note, record) => {
  switch (record.verb) {
    case 'inbox.noted': {
      const { patch, target, channel: scope } = record;
      const position = positionOf(record);
      return { ...patch, id: target.artifact, scope, position, isDelivered: false };
    }
    case 'inbox.delivered':
      return note && { ...note, isDelivered: true };
    default:
      return note;
  }
};
