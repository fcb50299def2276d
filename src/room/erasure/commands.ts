import * as z from 'zod';
import { placeSchema } from '../../ledger/verbs';
import type { ErasureView } from './views';

const targetSchema = z.union([
  /** One record, with its direct copies. The start of its hash will do. */
  z.object({ hash: z.string() }),
  /** A text, wherever it is. It is neither recorded nor logged, and no answer repeats it. */
  z.object({ text: z.string() }),
  /** Every word of a scope, which is then archived. Its edits go only `withEdits`. */
  z.object({ conversation: z.string(), withEdits: z.boolean().optional() }),
]);

export const erasureCommandSchemas = [
  /** Changes nothing. It fails, with the reason, for a record that cannot be erased. */
  z.object({ type: z.literal('previewErasure'), target: targetSchema }),
  /** Looks again, so it also takes the copies that were made since a preview. */
  z.object({ type: z.literal('erase'), target: targetSchema, place: placeSchema }),
] as const;

export type Target = z.infer<typeof targetSchema>;

export interface ErasureResults {
  previewErasure: ErasureView;
  erase: ErasureView;
}
