import * as z from 'zod';
import type { TypeAmong } from '../command-type';
import { accessSchema } from './access';
import type { Probe, SharingPreview, SharingView } from './views';

export const sharingCommandSchemas = [
  /** Logs in to a database and changes nothing there. Rejects with the cause, without the URL. */
  z.object({ type: z.literal('probeDatabase'), url: z.string() }),
  /** Looks at a database and at this ledger. It sends no record, and keeps nothing of the URL. */
  z.object({ type: z.literal('previewSharing'), url: z.string(), room: z.string() }),
  /**
   * Asks the surface for its access again, and connects or disconnects to match, without waiting
   * for the database. A shared room that was left is joined again only with `rejoins`. The holder
   * keeps an `access` in memory, and prefers it to its own until the room is left or closed.
   */
  z.object({
    type: z.literal('loadSharing'),
    rejoins: z.boolean().optional(),
    access: accessSchema.optional(),
  }),
  /**
   * Answers once all that was here is in the database, and all that was there is here. It gives
   * up, and still answers, when the database is away or nothing has moved for `patienceMs`.
   */
  z.object({
    type: z.literal('syncNow'),
    patienceMs: z.number().positive().max(3_600_000).optional(),
  }),
  /** What has come stays readable, and what was sent stays in the database. */
  z.object({ type: z.literal('leaveSharing') }),
  z.object({ type: z.literal('dismissReports') }),
] as const;

export type SharingCommandType = TypeAmong<typeof sharingCommandSchemas>;

export interface SharingResults {
  probeDatabase: Probe;
  previewSharing: SharingPreview;
  /** Each `sharing` is absent if the room is not shared. */
  loadSharing: { sharing?: SharingView };
  syncNow: { isSynced: boolean; sharing?: SharingView };
  /** The name of the shared room that was left, if there was one. */
  leaveSharing: { room?: string };
}
