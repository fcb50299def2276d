import { scanWhole } from '../ledger/members/trusted-store';
import { scan } from '../ledger/reader';
import type { Store } from '../ledger/store';
import { story } from '../room/story/story';
import { refuseOperands, type Command } from './command';
import { syncBeforeReading } from './team/syncing';
import { readStoredLedger } from '../room/data/stored-ledger';

export const timeline: Command = {
  synopsis: '[--json]',
  summary: 'Tell the room’s story, oldest first',
  details:
    'Each line starts with a hash to give to "quipu why". Times are local.\n' +
    'What no longer stands is marked, as [rewound] or [superseded].',
  options: { json: { summary: 'Print every record whole, one JSON object a line' } },

  async run(invocation) {
    const { operands, flags, output, folder } = invocation;
    refuseOperands(operands);
    await syncBeforeReading(invocation);
    await readStoredLedger(invocation, async (store) => {
      let isEmpty = true;
      const lines = flags.has('json')
        ? jsonLines(store)
        : story(store, folder, scan(store, { withUnverified: true }));
      for await (const line of lines) {
        isEmpty = false;
        output.line(line);
        await output.drain();
        if (!output.isOpen) {
          break;
        }
      }
      if (isEmpty) {
        output.note(`Nothing has happened in ${folder} yet.`);
      }
    });
  },
};

async function* jsonLines(store: Store): AsyncGenerator<string> {
  for await (const entry of scanWhole(store)) {
    yield JSON.stringify(entry);
  }
}
