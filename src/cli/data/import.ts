import type { ImportProgress } from '../../room/data/commands';
import { runImport } from '../../room/data/run-import';
import { describeOutcome } from '../../room/data/wording';
import { refuseAgents, withRoom } from '../as-owner';
import { linger } from '../linger';
import { refuseOperands, UsageError, type Command } from '../command';
import { Interruptions } from '../interruptions';
import type { Output } from '../output';
import { Settings } from '../settings';
import { syncOrWarn } from '../team/syncing';
import { withSource } from './source';

const PROGRESS_MS = 2000;
const STAGES = { checking: 'Checking', adding: 'Adding' };

export const importCommand: Command = {
  synopsis: '[--accept-lost] FILE',
  summary: 'Add the records of an export to the room’s ledger',
  details:
    'FILE is what "quipu export" or "quipu timeline --json" printed, or - for standard input.\n' +
    'Every hash, signature and link is checked first, and a bad file is refused whole. Records that\n' +
    'the ledger has are skipped. Imported records start nothing, decide nothing and change no file.',
  options: {
    'accept-lost': { summary: 'Also take records whose patch is gone without an erasure' },
  },

  async run(invocation) {
    const { output, flags } = invocation;
    const [operand, ...rest] = invocation.operands;
    refuseOperands(rest);
    if (!operand) {
      throw new UsageError('A file is needed, or - for standard input.');
    }
    await refuseAgents(invocation);
    const { roomOptions } = new Settings(invocation);
    const interruptions = new Interruptions();
    const signal = interruptions.any;
    await withSource(operand, signal, (source) =>
      withRoom(roomOptions, { kind: 'command', signal }, async (room) => {
        const order = { ...source, acceptsLost: flags.has('accept-lost') };
        const outcome = await runImport(room, order, { signal, onProgress: reporter(output) });
        output.line(describeOutcome(outcome));
        await syncOrWarn(room, invocation, interruptions);
        if (room.isHolder) {
          await linger(room, output, interruptions);
        }
      }),
    );
  },
};

/** A short import says nothing. */
function reporter(output: Output): (progress: ImportProgress) => void {
  let last = performance.now();
  return ({ stage, percent }) => {
    if (performance.now() - last >= PROGRESS_MS) {
      last = performance.now();
      output.note(`${STAGES[stage]} the records: ${percent}%`);
    }
  };
}
