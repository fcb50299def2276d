import { describeSize } from '../../room/data/wording';
import type { Probe, SharingPreview } from '../../room/sharing/views';
import type { Paragraph } from '../confirm';
import { grouped } from './wording';

const PROTECTIONS: Record<Probe['protection'], string> = {
  verified: 'The connection uses TLS, and the server’s certificate is checked.',
  encrypted:
    'The connection uses TLS, but another server could pose as this one. Add sslmode=verify-full to the URL to prevent that.',
  local: 'The connection does not use TLS. Its address is on this machine.',
  none: 'The connection does NOT use TLS, so anyone on the network between can read it all.',
};

/** What is sent, and who can read it. */
export function disclosureOf({ kinds, records, bytes }: SharingPreview, probe: Probe): Paragraph[] {
  const whole = 'prompts, replies, tool output, file contents and notes';
  const amounts = kinds.map((each) => `• ${each.kind}: ${amountOf(each)}`);
  const history =
    records === 0
      ? `This folder has no history yet. All that Quipu records here from now on is sent: ${whole}.`
      : `This folder’s whole history is sent, and all that Quipu records here from now on: ${whole}, ` +
        `with any secret in them. So far that is ${amountOf({ records, bytes })}:`;
  return [
    [history, ...amounts],
    `Anyone who can read the database "${probe.database}" on ${probe.host} can read all of it, ` +
      `admitted or not. ${PROTECTIONS[probe.protection]}`,
  ];
}

/** Whether this home founds the shared room or joins it, and whom it then trusts. */
export function partIn({ database, home }: SharingPreview): Paragraph {
  if (database.state !== 'exists') {
    const founding =
      'The database has no room of this name, so you become its founder, who alone admits members.';
    return [`${founding} Your fingerprint:`, grouped(home)];
  }
  const part =
    database.founder === home
      ? 'You are its founder. Your fingerprint:'
      : 'You join it, and its founder has to admit you. Ask the founder whether this is their fingerprint:';
  return [
    `The shared room exists, with ${recordsOf(database.records)}. ${part}`,
    grouped(database.founder),
  ];
}

function amountOf({ records, bytes }: { records: number; bytes: number }): string {
  return `${recordsOf(records)} (${describeSize(bytes)})`;
}

function recordsOf(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'record' : 'records'}`;
}
