import * as z from 'zod';
import type { Image } from '../../ledger/attachment';
import type { Position } from '../../ledger/folds/order';
import type { Row } from '../../ledger/folds/rows';
import { positionSchema } from '../../ledger/frontier-patches';

const scope = z.string();

export const historyCommandSchemas = [
  /** A page of rows, the latest if `before` is absent. `backTo` makes it reach at least that far. */
  z.object({
    type: z.literal('earlierRows'),
    scope,
    before: positionSchema.optional(),
    backTo: positionSchema.optional(),
  }),
  z.object({ type: z.literal('readImage'), image: z.string() }),
  z.object({ type: z.literal('readOutput'), scope, call: z.string() }),
  /** Finds text in one conversation or in all, whatever its case, newest first. */
  z.object({
    type: z.literal('search'),
    text: z.string(),
    scope: scope.optional(),
    limit: z.number().int().positive(),
  }),
  z.object({ type: z.literal('exportMarkdown'), scope }),
] as const;

export interface HistoryResults {
  earlierRows: { rows: Row[]; hasEarlier: boolean };
  readImage: Image;
  readOutput: { output: string };
  search: { hits: Hit[]; hasMore: boolean };
  exportMarkdown: { markdown: string };
}

/** A row that holds the text that was searched for. */
export interface Hit {
  scope: string;
  id: string;
  position: Position;
  /** One line around the first match. */
  excerpt: string;
  /** How many times the row holds the text. */
  count: number;
  /** Present if the text is in the part of an output that the row lacks: how many matches precede it. */
  inWholeOutput?: number;
}
