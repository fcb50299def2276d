import { counted } from '../../common/counted';
import { exportChunks } from '../../room/data/export';
import { readStoredLedger } from '../../room/data/stored-ledger';
import { refuseOperands, type Command } from '../command';
import { noteIfNeverSynced } from '../team/standing';

export const exportCommand: Command = {
  synopsis: '',
  summary: 'Print every record as JSON Lines, for "quipu import"',
  details:
    'It only reads, so it works while an editor has the room. The output holds all that was said,\n' +
    'and the text of files, so keep it as private as the ledger.',
  options: {},

  async run(invocation) {
    const { operands, output, folder } = invocation;
    refuseOperands(operands);
    noteIfNeverSynced(invocation);
    await readStoredLedger(invocation, async (store) => {
      for await (const { text, records, leftOut } of exportChunks(store)) {
        output.write(text);
        await output.drain();
        if (!output.isOpen) {
          break;
        }
        if (leftOut) {
          output.note(
            `Left out ${counted(leftOut, 'unverified or incomplete record')} of the shared room.`,
          );
        }
        if (records === 0) {
          output.note(`Nothing has happened in ${folder} yet.`);
        }
      }
    });
  },
};
