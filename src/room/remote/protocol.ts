import { timingSafeEqual } from 'node:crypto';
import * as z from 'zod';
import type { Position } from '../../ledger/folds/order';
import type { News, RoomView, TranscriptChange } from '../views';
import { partySchema, type Party } from './party';

/** A client's first message. It and `refused` keep their shape in every version. */
export const helloSchema = z.looseObject({ secret: z.string(), version: z.string() });

/** The holder's first message, which is checked because anyone may listen at a dead address. */
export const greetingSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('welcome'),
    countersign: z.string(),
    holder: partySchema,
    view: z.custom<RoomView>(),
  }),
  z.object({ type: z.literal('refused'), countersign: z.string(), message: z.string() }),
]);

const id = z.int();

export const requestSchema = z.discriminatedUnion('type', [
  /** The command is checked apart, so that a malformed one fails alone. */
  z.object({ type: z.literal('run'), id, command: z.unknown() }),
  z.object({ type: z.literal('watch'), id, scope: z.string(), previews: z.boolean() }),
  z.object({ type: z.literal('unwatch'), id }),
  /** The deny rules of the client's own settings, in place of those that it sent before. */
  z.object({ type: z.literal('denials'), rules: z.array(z.string()) }),
]);

export type Hello = z.infer<typeof helloSchema> & { party: Party };
export type Greeting = z.infer<typeof greetingSchema>;
export type Request = z.infer<typeof requestSchema>;

/** What the holder sends after its greeting. */
export type Report =
  | { type: 'view'; view: RoomView }
  | { type: 'news'; news: News }
  | { type: 'recorded'; since: Position }
  | { type: 'changes'; id: number; changes: TranscriptChange[] }
  | { type: 'result'; id: number; result?: unknown }
  | { type: 'error'; id: number; message: string }
  /** It is closing the room. It answers what it has begun, and begins nothing more. */
  | { type: 'leaving' };

/** Why a command fails that comes after `leaving`. */
export const CHANGING_HANDS = 'The room was changing hands, so nothing was done. Try again.';

export function isSameSecret(given: string, expected: string): boolean {
  const one = Buffer.from(given);
  const other = Buffer.from(expected);
  return one.length === other.length && timingSafeEqual(one, other);
}
