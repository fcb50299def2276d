import { compare, type Position } from '../../ledger/folds/order';
import type { Row } from '../../ledger/folds/rows';
import type { Usage } from '../../ledger/verbs';
import { applyChanges, UNSAVED_TIME, type TranscriptChange } from '../../room/views';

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

/** Before every row. */
export const BEGINNING: Position = { time: 0, hash: '' };

export function isSaved({ time }: Position): boolean {
  return time < UNSAVED_TIME;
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
    rows: reset ? applyChanges([], changes) : changed(current?.rows ?? [], changes),
    earlierThan: reset ? startOf(reset) : current?.earlierThan,
    usage:
      changes.findLast((change) => change.type === 'usage')?.usage ?? (reset ?? current)?.usage,
  };
}

/** A row that was loaded already has followed its changes since, so it wins over the page's. */
export function withEarlierPage(transcript: Transcript, page: Page): Transcript {
  const loaded = new Set(transcript.rows.map((row) => row.id));
  const added = page.rows.filter((row) => !loaded.has(row.id));
  return { ...transcript, rows: merged(added, transcript.rows), earlierThan: startOf(page) };
}

/** Whether the loaded pages reach back to a position. */
export function reaches({ earlierThan }: Pick<Transcript, 'earlierThan'>, to: Position): boolean {
  return !earlierThan || compare(earlierThan, to) <= 0;
}

interface Page {
  rows: Row[];
  hasEarlier: boolean;
}

function startOf({ rows, hasEarlier }: Page): Position | undefined {
  return hasEarlier ? rows[0]?.position : undefined;
}

/** Gives what `applyChanges` gives, but sorts only the rows that changed. */
function changed(rows: Row[], changes: TranscriptChange[]): Row[] {
  const ids = new Set(changes.map(idOf));
  const touched = rows.filter((row) => ids.has(row.id));
  const unplaced = new Map(applyChanges(touched, changes).map((row) => [row.id, row]));
  const staying: Row[] = [];
  for (const row of rows) {
    const update = unplaced.get(row.id);
    if (!update) {
      staying.push(row);
    } else if (compare(update.position, row.position) === 0) {
      staying.push(update);
      unplaced.delete(row.id);
    }
  }
  return merged(staying, [...unplaced.values()]);
}

function idOf(change: TranscriptChange): string | undefined {
  if (change.type === 'row') {
    return change.row.id;
  }
  return change.type === 'text' ? change.id : undefined;
}

function merged(first: Row[], second: Row[]): Row[] {
  const rows: Row[] = [];
  let taken = 0;
  for (const row of second) {
    for (let next = first[taken]; next && compare(next.position, row.position) <= 0;) {
      rows.push(next);
      next = first[++taken];
    }
    rows.push(row);
  }
  return rows.concat(first.slice(taken));
}
