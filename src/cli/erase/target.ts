import { text as readText } from 'node:stream/consumers';
import { oneLine } from '../../common/text';
import { isHashPrefix } from '../../ledger/hash-prefix';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL } from '../../ledger/record';
import { readStoredLedger } from '../../room/data/stored-ledger';
import type { Target } from '../../room/erasure/commands';
import { findEntry } from '../../room/erasure/plan';
import { UsageError, type Invocation } from '../command';
import { readHidden } from './hidden-input';

const HINT = 'Give a hash from "quipu timeline", or --text to read the text from stdin.';

/** No message repeats an operand, which may be the secret. */
export function hashIn({ operands, flags }: Invocation): string | undefined {
  const [hash] = operands;
  const isHash = operands.length === 1 && isHashPrefix(hash ?? '');
  if (flags.has('text') ? operands.length > 0 : !isHash) {
    const warning = ' A secret does not belong among the arguments, which your shell remembers.';
    throw new UsageError(HINT + (operands.length > 0 ? warning : ''));
  }
  if (flags.has('conversation') ? flags.has('text') : flags.has('with-edits')) {
    throw new UsageError('--conversation takes a hash, and --with-edits goes only with it.');
  }
  return hash;
}

export async function targetOf(invocation: Invocation, hash: string | undefined): Promise<Target> {
  const { flags, output } = invocation;
  if (hash === undefined) {
    return { text: await secretFor(invocation) };
  }
  if (!flags.has('conversation')) {
    return { hash };
  }
  const { channel, title } = await readStoredLedger(invocation, async (store) => {
    const { channel } = await findEntry(store, hash);
    const titled = await readLatest(store, { channel, verbs: ['scope.titled'] });
    return { channel, title: titled?.verb === 'scope.titled' ? titled.patch.title : undefined };
  });
  if (channel === ROOM_CHANNEL) {
    throw new Error('That record is in no conversation. Give the hash of a message or a reply.');
  }
  output.note(`The conversation is "${oneLine(title ?? 'New conversation')}".`);
  return { conversation: channel, withEdits: flags.has('with-edits') };
}

function secretFor({ output }: Invocation): Promise<string> {
  return process.stdin.isTTY ? readHidden(output, 'Text to erase:') : readText(process.stdin);
}
