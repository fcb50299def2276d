import type { Position } from '../../ledger/folds/order';
import type { Row } from '../../ledger/folds/rows';
import type { Usage } from '../../ledger/verbs';
import { applyChanges, type TranscriptChange } from '../../room/views';

/** The part of a conversation that the panel has loaded. */
export interface Transcript {
  scope: string;
  rows: Row[];
  /**
   * Where the loaded pages begin, if there are earlier ones. Not always the first row: a change
   * to an old row brings that row alone.
   */
  earlierThan?: Position;
  usage?: Usage;
}

export function withChanges(
  transcript: Transcript | undefined,
  scope: string,
  changes: TranscriptChange[],
): Transcript {
  const current = transcript?.scope === scope ? transcript : undefined;
  const reset = changes.findLast((change) => change.type === 'reset');
  return {
    scope,
    rows: applyChanges(current?.rows ?? [], changes),
    earlierThan: reset ? startOf(reset) : current?.earlierThan,
    usage:
      changes.findLast((change) => change.type === 'usage')?.usage ?? (reset ?? current)?.usage,
  };
}

export function withEarlierPage(transcript: Transcript, page: Page): Transcript {
  const loaded = transcript.rows.map((row) => ({ type: 'row' as const, row }));
  return { ...transcript, rows: applyChanges(page.rows, loaded), earlierThan: startOf(page) };
}

interface Page {
  rows: Row[];
  hasEarlier: boolean;
}

function startOf({ rows, hasEarlier }: Page): Position | undefined {
  return hasEarlier ? rows[0]?.position : undefined;
}
