import type { Hash } from '../ledger/record';
import type { Store } from '../ledger/store';
import { why as chainOf } from '../ledger/why';
import { refuseOperands, UsageError, type Command } from './command';
import { readLedger } from './read-ledger';
import { dateOf, layOut, shortHash, timeOf } from './story/layout';
import { Narrator } from './story/narrator';

const CANDIDATES_SHOWN = 5;

export const why: Command = {
  synopsis: 'HASH',
  summary: 'Show the causes of a record, back to the message that prompted it',
  details:
    'HASH is a hash from "quipu timeline", or enough of its start to be unique.\n' +
    'The record comes first, and each one names its causes after the arrow.',
  options: {},

  async run(invocation) {
    const { operands, output, folder } = invocation;
    const prefix = prefixIn(operands);
    await readLedger(invocation, async (store) => {
      const { entries, missing } = await chainOf(store, await resolve(store, prefix, folder));
      const narrator = await Narrator.load(store, folder);
      for (const entry of entries) {
        const causes = entry.caused_by.map(shortHash).join(' ');
        const columns = [shortHash(entry.hash), `${dateOf(entry)} ${timeOf(entry)}`, entry.verb];
        output.line([...columns, ...(causes ? [`← ${causes}`] : [])].join('  '));
        output.line(layOut(['', narrator.nameOf(entry)], await narrator.tell(entry)));
      }
      if (missing.length > 0) {
        throw new Error(`The chain is broken: the ledger lacks ${missing.join(', ')}.`);
      }
    });
  },
};

function prefixIn([prefix, ...rest]: string[]): string {
  refuseOperands(rest);
  if (prefix === undefined) {
    throw new UsageError('A hash is needed. "quipu timeline" shows them.');
  }
  if (!/^[0-9a-f]{1,64}$/i.test(prefix)) {
    throw new UsageError(`"${prefix}" is not a hash. "quipu timeline" shows them.`);
  }
  return prefix.toLowerCase();
}

async function resolve(store: Store, prefix: string, folder: string): Promise<Hash> {
  const [hash, ...others] = await store.complete(prefix, CANDIDATES_SHOWN);
  if (!hash) {
    throw new Error(`No record of ${folder} has a hash that starts with ${prefix}.`);
  }
  if (others.length > 0) {
    const candidates = [hash, ...others].join('\n  ');
    throw new Error(`Several hashes start with ${prefix}, among them:\n  ${candidates}`);
  }
  return hash;
}
