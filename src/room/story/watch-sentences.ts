import { describeEnd, describeFire, describeTerms } from '../../ledger/folds/watch-words';
import type { Interaction } from '../../ledger/record';
import { WATCH_PATCHES } from '../../ledger/watch-patches';
import { quote } from './layout';

type WatchRecord = Interaction<keyof typeof WATCH_PATCHES>;

export function isAboutWatch(record: Interaction): record is WatchRecord {
  return Object.hasOwn(WATCH_PATCHES, record.verb);
}

export function sentenceAboutWatch(record: WatchRecord): string {
  const watch = `the watch "${record.patch.name}"`;
  switch (record.verb) {
    case 'watch.armed': {
      const { command, prompt } = record.patch;
      const lines = [`arms ${watch}: ${command}`, describeTerms(record.patch)];
      return (prompt ? [...lines, quote(prompt)] : lines).join('\n');
    }
    case 'watch.fired':
      return `sees ${watch} fire (${record.patch.count})\n${quote(describeFire(record.patch))}`;
    case 'watch.delivered':
      return `tells the agent what ${watch} has seen`;
    case 'watch.disarmed':
      return `ends ${watch}: ${describeEnd(record.patch)}`;
    case 'watch.closed':
      return `has nothing more to tell of ${watch}`;
  }
}
