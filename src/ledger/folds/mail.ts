import type { Patch } from '../verbs';
import { nameOf } from './actor';
import type { Fold } from './fold';
import { positionOf, type Position } from './order';

/** A message from one agent to another. */
export interface Mail extends Patch<'mail.sent'> {
  id: string;
  /** The sender's id. */
  from: string;
  position: Position;
  /** The record that let it go on after the loop guard had held it. */
  release?: string;
  isDelivered?: boolean;
}

export const mailFold: Fold<Mail> = (mail, record) => {
  switch (record.verb) {
    case 'mail.sent': {
      const { target, actor, patch } = record;
      return { ...patch, id: target.artifact, from: nameOf(actor), position: positionOf(record) };
    }
    case 'mail.released':
      // A person has stepped in, so the count starts again.
      return mail && { ...mail, isHeld: false, hops: 0, release: record.hash };
    case 'mail.delivered':
      return mail && { ...mail, isDelivered: true };
    default:
      return mail;
  }
};
