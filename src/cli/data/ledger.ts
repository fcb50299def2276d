import { readLedgerFacts } from '../../room/data/stored-ledger';
import { describeSize } from '../../room/data/wording';
import { refuseOperands, type Command } from '../command';

export const ledger: Command = {
  synopsis: '[--json]',
  summary: 'Show where the room’s ledger is, and how large',
  details: 'It only reads, so it works while an editor has the room.',
  options: { json: { summary: 'Print one object with room, path, records and bytes' } },

  async run(invocation) {
    const { operands, flags, output } = invocation;
    refuseOperands(operands);
    const facts = await readLedgerFacts(invocation);
    if (flags.has('json')) {
      output.line(JSON.stringify(facts));
      return;
    }
    output.line(`Room     ${facts.room}`);
    output.line(`Ledger   ${facts.path}`);
    output.line(`Records  ${facts.records}`);
    output.line(`Size     ${describeSize(facts.bytes)}`);
  },
};
