import * as z from 'zod';
import type { Row } from '../../ledger/folds/rows';

const sourceSchema = z.object({
  /** Absolute. */
  file: z.string(),
  /** What the ledger is to call it. */
  name: z.string().optional(),
  /** Also takes records whose patch is gone without an erasure. */
  acceptsLost: z.boolean().optional(),
});

export type ImportSource = z.infer<typeof sourceSchema>;

export const dataCommandSchemas = [
  /**
   * Adds the new records of a file of JSON Lines, or refuses it whole. The caller chooses `id`, to
   * follow and to cancel it.
   */
  sourceSchema.extend({ type: z.literal('importLedger'), id: z.string() }),
  z.object({ type: z.literal('cancelImport'), id: z.string() }),
  /** The rows of one turn so far, from its message to its ending. */
  z.object({ type: z.literal('turnRows'), turn: z.string() }),
] as const;

export interface DataResults {
  importLedger: ImportOutcome;
  /** Undefined if the ledger has no such turn. */
  turnRows: { scope: string; rows: Row[] } | undefined;
}

export interface ImportOutcome {
  /** How many different records the file holds. */
  records: number;
  added: number;
  /** How many of the added ones have no content. */
  withoutContent: number;
}

export interface ImportProgress {
  stage: 'checking' | 'adding';
  /** Of that stage, from 0 to 100. */
  percent: number;
}
