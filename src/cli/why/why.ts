import { existsSync } from 'node:fs';
import type { Hash } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { refuseOperands, UsageError, type Command, type Invocation } from '../command';
import { readStoredLedger } from '../../room/data/stored-ledger';
import { seemsShared } from '../team/standing';
import { printChain } from './chain';
import { whyLine } from './line';
import { parsePlace } from './place';

const CANDIDATES_SHOWN = 5;
const HINT = '"quipu timeline" shows them. For a line of a file, give PATH:LINE.';

export const why: Command = {
  synopsis: 'PATH:LINE | HASH',
  summary: 'Show the causes of a line or a record, back to the prompt',
  details:
    'For a line, a short answer comes first: its edit, the call, the approval and the prompt.\n' +
    'HASH is a hash from "quipu timeline", or enough of its start to be unique.\n' +
    'Records are listed newest first, and each one names its causes after the arrow.',
  options: {},

  async run(invocation) {
    const [operand, ...rest] = invocation.operands;
    refuseOperands(rest);
    const place = parsePlace(operand ?? '', existsSync);
    if (place) {
      await whyLine(invocation, place);
      return;
    }
    const prefix = prefixIn(operand);
    await readStoredLedger(invocation, async (store) =>
      printChain(invocation, store, [await resolve(store, prefix, invocation)]),
    );
  },
};

function prefixIn(operand: string | undefined): string {
  if (operand === undefined) {
    throw new UsageError(`A hash is needed. ${HINT}`);
  }
  if (!/^[0-9a-f]{1,64}$/i.test(operand)) {
    throw new UsageError(`"${operand}" is not a hash. ${HINT}`);
  }
  return operand.toLowerCase();
}

async function resolve(store: Store, prefix: string, invocation: Invocation): Promise<Hash> {
  const [hash, ...others] = await store.complete(prefix, CANDIDATES_SHOWN);
  if (!hash) {
    const advice = seemsShared(invocation) ? ' "quipu team sync" fetches the members’ latest.' : '';
    throw new Error(
      `No record of ${invocation.folder} has a hash that starts with ${prefix}.${advice}`,
    );
  }
  if (others.length > 0) {
    const candidates = [hash, ...others].join('\n  ');
    throw new Error(`Several hashes start with ${prefix}, among them:\n  ${candidates}`);
  }
  return hash;
}
