import { indent, withoutCarriageReturns } from '../../common/text';
import type { Entry, Hash } from '../../ledger/record';

const SHORT_HASH_DIGITS = 10;

/** Further lines of the text are indented, so that none can pass for a record of its own. */
export function layOut(columns: string[], text: string): string {
  const start = `${columns.join('  ')}  `;
  const body = indent(withoutCarriageReturns(text).trim(), ' '.repeat(start.length));
  return start + body.slice(start.length);
}

export function quote(text: string): string {
  return indent(text.trim(), '> ');
}

export function shortHash(hash: Hash): string {
  return hash.slice(0, SHORT_HASH_DIGITS);
}

export function dateOf({ time }: Pick<Entry, 'time'>): string {
  const date = new Date(time);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(twoDigits).join('-');
}

export function timeOf({ time }: Pick<Entry, 'time'>): string {
  const date = new Date(time);
  return [date.getHours(), date.getMinutes(), date.getSeconds()].map(twoDigits).join(':');
}

function twoDigits(number: number): string {
  return String(number).padStart(2, '0');
}
