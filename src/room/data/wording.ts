import { counted } from '../../common/counted';
import type { Patch } from '../../ledger/verbs';
import type { ImportOutcome } from './commands';

const UNITS = ['kB', 'MB', 'GB', 'TB'];

export function describeOutcome({ records, added, withoutContent }: ImportOutcome): string {
  if (records === 0) {
    return 'Imported 0 new records: the file holds none.';
  }
  const known = records > added ? `; the ledger had ${records - added} already` : '';
  const empty = withoutContent > 0 ? ` ${withoutContent} came without content.` : '';
  return `Imported ${counted(added, 'new record')}${known}.${empty}`;
}

export function sentenceAboutImport({ name, added, isPartial }: Patch<'ledger.imported'>): string {
  const source = name ?? 'standard input';
  return `imports ${counted(added, 'record')} from ${source}${isPartial ? ', and breaks off' : ''}`;
}

export function describeSize(bytes: number): string {
  const power = Math.min(UNITS.length, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const unit = UNITS[power - 1];
  return unit ? `${(bytes / 1000 ** power).toFixed(1)} ${unit}` : counted(bytes, 'byte');
}
