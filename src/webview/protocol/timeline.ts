// All that crosses between the extension host and the timeline. The page imports only the types.
import * as z from 'zod';
import type { Position } from '../../ledger/folds/order';
import type { CommandOf } from '../../room/commands';
import type { TimelineResults } from '../../room/timeline/commands';
import type { Reply } from './reply';

const room = z.string();
const position = z.object({ time: z.number(), hash: z.string() });

const requestSchema = z.discriminatedUnion('type', [
  /** The host checks the command, and runs only the timeline's own. */
  z.object({ type: z.literal('read'), room, command: z.custom<TimelineCommand>() }),
  z.object({ type: z.literal('showRow'), room, scope: z.string(), id: z.string(), position }),
  z.object({ type: z.literal('openFile'), room, path: z.string() }),
  z.object({ type: z.literal('showEdit'), room, path: z.string(), edit: z.string() }),
  z.object({ type: z.literal('erase'), room, hash: z.string() }),
  z.object({ type: z.literal('copy'), text: z.string() }),
]);

export const timelineMessageSchema = z.discriminatedUnion('type', [
  /** Sent by each new page, which knows nothing yet. */
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('request'), id: z.number(), request: requestSchema }),
]);

export type TimelineCommand = CommandOf<keyof TimelineResults>;
export type TimelineMessage = z.infer<typeof timelineMessageSchema>;
export type TimelineRequest = z.infer<typeof requestSchema>;

export type TimelineHostMessage =
  | { type: 'rooms'; rooms: TimelineRoom[] }
  /** What the page has read of this room may be out of date, from that position on. */
  | { type: 'recorded'; room: string; since: Position }
  | ({ type: 'show' } & SoughtRecord)
  | Reply;

/** A record that the page is to select, and explain. */
export interface SoughtRecord {
  room: string;
  record: Position;
  isBookkeeping: boolean;
}

export interface TimelineRoom {
  id: string;
  name: string;
  /** False until Quipu is used in the folder. Looking at its timeline does not count. */
  isUsed: boolean;
}
