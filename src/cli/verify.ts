import { counted } from '../common/counted';
import { verify as verifyStore } from '../ledger/verify';
import { linkCheckIn } from '../room/offers/links';
import { sharingFile } from '../room/sharing/files';
import { readReports } from '../room/sharing/reports';
import { noteIfNeverSynced } from './team/standing';
import { reportLines } from './team/status';
import { refuseOperands, type Command } from './command';
import { readStoredLedger } from '../room/data/stored-ledger';

export const verify: Command = {
  synopsis: '',
  summary: 'Check every hash, signature and link, and the files that hold them',
  details:
    'Prints each fault, and exits with 1 if there is any. It changes nothing.\n' +
    'In a shared room it also lists unverified records, which are no fault of the ledger.',
  options: {},

  async run(invocation) {
    const { operands, output, folder, log } = invocation;
    refuseOperands(operands);
    noteIfNeverSynced(invocation);
    // What the store warns of on opening, it mostly names again as a fault.
    const warnings: string[] = [];
    const quiet = { ...invocation, log: { ...log, warn: (text: string) => warnings.push(text) } };
    const {
      records,
      faults,
      notes = [],
    } = await readStoredLedger(quiet, (store) => verifyStore(store, linkCheckIn(folder)));
    warnings.filter((text) => !faults.includes(text)).forEach((text) => log.warn(text));

    [...faults, ...notes].forEach((line) => output.line(line));
    // What was refused is not in the ledger, and so no fault of it.
    const reports = await readReports(sharingFile(invocation, 'reports'));
    reportLines(reports).forEach((line) => output.line(line));
    const checked = `${counted(records, 'record')} of ${folder}`;
    if (faults.length > 0) {
      throw new Error(`Found ${counted(faults.length, 'fault')} in ${checked}.`);
    }
    output.line(`Verified ${checked}: no faults.`);
  },
};
