import * as z from 'zod';
import { placeSchema } from '../../ledger/verbs';
import type { Checkpoint, HandOverPreview, RewindPreview } from './views';

const scope = z.string();

/** Where to go back to. */
const pointSchema = z.union([
  /** Just before the row with this id. */
  z.object({ before: z.string() }),
  z.object({ checkpoint: z.string() }),
  /** To how things stood before the rewind with this id. What has come since is then rewound. */
  z.object({ bringBack: z.string() }),
]);

const move = { scope, point: pointSchema, what: z.enum(['conversation', 'files', 'both']) };

export const frontierCommandSchemas = [
  /** Changes nothing. */
  z.object({ type: z.literal('previewRewind'), ...move }),
  /** Fails while a turn runs or waits, and if the preview with that `token` no longer holds. */
  z.object({
    type: z.literal('rewind'),
    ...move,
    /** Needed if files go back. */
    token: z.string().optional(),
    place: placeSchema.optional(),
    /** With `before` a turn's first row: runs that turn again, with `text` as its new words. */
    resend: z.object({ text: z.string().optional(), place: placeSchema }).optional(),
  }),
  /** Names the point after a turn, by default the last. */
  z.object({
    type: z.literal('checkpoint'),
    scope,
    name: z.string(),
    turn: z.string().optional(),
    place: placeSchema.optional(),
  }),
  z.object({ type: z.literal('removeCheckpoint'), scope, name: z.string() }),
  z.object({ type: z.literal('listCheckpoints'), scope }),
  /** Changes nothing. */
  z.object({ type: z.literal('previewHandOver'), scope }),
  /** Goes on in a new conversation, with `agent` or else with the room's agent of a type. */
  z.object({
    type: z.literal('handOver'),
    scope,
    agent: z.string().optional(),
    agentType: z.string().optional(),
  }),
] as const;

export type Point = z.infer<typeof pointSchema>;

export interface FrontierResults {
  previewRewind: RewindPreview;
  /** `turn` is the one that `resend` has opened. `delays` has the files that are not written yet. */
  rewind: { turn?: string; delays: { path: string; reason: string }[] };
  /** Newest first. */
  listCheckpoints: { checkpoints: Checkpoint[] };
  previewHandOver: HandOverPreview;
  handOver: { scope: string };
}
