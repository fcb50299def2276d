// All that crosses between the extension host and the dashboard. The page imports only the types.
import * as z from 'zod';
import type { Uncommitted } from '../../room/uncommitted';
import type { Presence } from '../../room/views';
import type { Reply } from './reply';

const address = z.object({ room: z.string(), agent: z.string() });

const requestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('prompt'), address, text: z.string() }),
  z.object({ type: z.literal('continueDelivery'), address }),
]);

export const dashboardMessageSchema = z.discriminatedUnion('type', [
  /** Sent by each new page, which knows nothing yet. */
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('addAgent') }),
  z.object({ type: z.literal('openFolder') }),
  z.object({ type: z.literal('openAgent'), address }),
  z.object({ type: z.literal('request'), id: z.number(), request: requestSchema }),
]);

export type DashboardMessage = z.infer<typeof dashboardMessageSchema>;
export type CardRequest = z.infer<typeof requestSchema>;

export type DashboardHostMessage = { type: 'board'; board: Board } | Reply;

export interface Board {
  hasFolder: boolean;
  /** In the order of the agent list. */
  cards: Card[];
  /** What keeps a room from opening or saving, as sentences. */
  troubles: string[];
}

export interface Card {
  /** Unique in the window. */
  key: string;
  address: z.infer<typeof address>;
  name: string;
  avatar?: string;
  type: string;
  isShell: boolean;
  persona?: string;
  presence: Presence;
  /** What it says that it is doing. */
  status?: string;
  /** What it awaits from the owner. */
  request?: string;
  /** Why it cannot work. */
  obstacle?: string;
  folder: { label: string; path: string };
  uncommitted?: Uncommitted;
  /** How many of the owner's messages wait for its turn to end. */
  queued: number;
  /** How many messages to it the loop guard holds. */
  held: number;
}
