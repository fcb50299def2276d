import { existsSync } from 'node:fs';
import { isHashPrefix, resolvePrefix } from '../../ledger/hash-prefix';
import type { Hash } from '../../ledger/record';
import { refuseOperands, UsageError, type Command, type Invocation } from '../command';
import { readStoredLedger } from '../../room/data/stored-ledger';
import { seemsShared } from '../team/standing';
import { printChain } from './chain';
import { whyLine } from './line';
import { parsePlace } from './place';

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
    const whyNot = (candidates: Hash[]): string => whyNotOne(candidates, prefix, invocation);
    await readStoredLedger(invocation, async (store) =>
      printChain(invocation, store, [await resolvePrefix(store, prefix, whyNot)]),
    );
  },
};

function prefixIn(operand: string | undefined): string {
  if (operand === undefined) {
    throw new UsageError(`A hash is needed. ${HINT}`);
  }
  if (!isHashPrefix(operand)) {
    throw new UsageError(`"${operand}" is not a hash. ${HINT}`);
  }
  return operand.toLowerCase();
}

function whyNotOne(candidates: Hash[], prefix: string, invocation: Invocation): string {
  if (candidates.length > 0) {
    return `Several hashes start with ${prefix}, among them:\n  ${candidates.join('\n  ')}`;
  }
  const advice = seemsShared(invocation) ? ' "quipu team sync" fetches the members’ latest.' : '';
  return `No record of ${invocation.folder} has a hash that starts with ${prefix}.${advice}`;
}
