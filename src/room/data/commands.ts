import * as z from 'zod';
import type { Row } from '../../ledger/folds/rows';

export const dataCommandSchemas = [
  /**
   * Adds the new records of a file of JSON Lines, or refuses it whole. `file` is absolute, and
   * `name` is what the ledger is to call it. The caller chooses `id`, to follow and to cancel it.
   */
  z.object({
    type: z.literal('importLedger'),
    id: z.string(),
    file: z.string(),
    name: z.string().optional(),
  }),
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
