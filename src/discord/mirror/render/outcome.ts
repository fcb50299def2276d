import type { EndingRow, Row } from '../../../ledger/folds/rows';
import { EMOJI, type Glyph } from '../../glyphs';
import { plain } from '../../text/escape';
import { clipped } from './fit';
import { replyOf, toolsOf } from './words';

const DETAIL_ROOM = 600;

/** The reaction that the prompting message keeps. */
export function statusOf(ending: EndingRow, rows: Row[]): Glyph {
  if (ending.outcome === 'stopped' && !ending.isUnsent) {
    return 'stopped';
  }
  return ending.outcome === 'replied' && !isEmpty(rows) ? 'done' : 'warning';
}

/** Undefined for a reply that speaks for itself. */
export function describeOutcome(ending: EndingRow, rows: Row[]): string | undefined {
  const detail = ending.detail && clipped(ending.detail, plain, DETAIL_ROOM);
  const warning = (headline: string): string =>
    [EMOJI.warning, headline, detail].filter(Boolean).join(' ');
  if (ending.isUnsent) {
    return `${warning('Not sent.')} Write it again, or as the owner react with ${EMOJI.retry}.`;
  }
  switch (ending.outcome) {
    case 'stopped':
      return `${EMOJI.stopped} Stopped.`;
    case 'failed':
      return warning('The turn failed.');
    case 'interrupted':
      return warning('The turn was interrupted: Quipu closed while it ran.');
    case 'replied':
      if (detail) {
        return warning('Cut short.');
      }
      if (isEmpty(rows)) {
        return warning('The agent produced nothing.');
      }
      return replyOf(rows) === '' ? '-# The turn ended without a reply.' : undefined;
  }
}

function isEmpty(rows: Row[]): boolean {
  return replyOf(rows) === '' && toolsOf(rows).length === 0;
}
