import path from 'node:path';
import { abridged } from '../../common/abridged';
import { indent, oneLine, withoutCarriageReturns } from '../../common/text';
import { fileArtifact } from '../../ledger/files/patches';
import { pathBelow } from '../../policy/path-below';
import { realPath } from '../../room/permissions/real-path';
import { withholdingSecrets } from '../../room/secrets';
import { dateOf, quote, timeOf } from '../../room/story/layout';
import type { Step } from '../../room/why/views';
import { explainLineWithoutRoom, roomsAround } from '../../room/why/without-room';
import type { Invocation } from '../command';
import { readStoredLedger } from '../../room/data/stored-ledger';
import { Settings } from '../settings';
import { printChain } from './chain';
import type { PlaceInFile } from './place';

/** The chain below has the whole of a prompt. */
const LONGEST_QUOTE = 600;

/** Prints the short answer, and under it the records that it is made from. */
export async function whyLine(asked: Invocation, place: PlaceInFile): Promise<void> {
  const question = { file: path.resolve(place.file), line: place.line };
  const invocation = { ...asked, folder: await roomOf(asked, realPath(question.file)) };
  const { output } = invocation;
  const { roomOptions } = new Settings(invocation);
  await readStoredLedger(invocation, async (store) => {
    const { text = '', steps } = await explainLineWithoutRoom(store, roomOptions, question);
    output.line(`${place.file}:${place.line}  ${oneLine(text.trim())}`.trimEnd());
    steps.forEach((step) => output.line(describe(step)));
    const hashes = steps.flatMap(({ kind, record }) =>
      record && (kind === 'edit' || kind === 'choice') ? [record.hash] : [],
    );
    if (hashes.length > 0) {
      output.line('');
      await printChain(invocation, store, hashes);
    }
  });
}

/** The current room if it knows the file, else one that does, else the nearest around the file. */
async function roomOf(invocation: Invocation, file: string): Promise<string> {
  // Which settings apply is not known until the room is.
  const env = withholdingSecrets({ env: process.env, setting: () => undefined })();
  const around = await roomsAround(invocation.home, file, env);
  const rooms = new Set([invocation.folder, ...around]);
  for (const folder of rooms.size > 1 ? rooms : []) {
    const name = path.relative(realPath(folder), file).split(path.sep).join('/');
    const [record] = await readStoredLedger({ ...invocation, folder }, (store) =>
      store.query({ artifacts: [fileArtifact(name)], limit: 1 }),
    );
    if (record) {
      return folder;
    }
  }
  const isHere = pathBelow(realPath(invocation.folder), file) !== undefined;
  return (isHere ? undefined : around[0]) ?? invocation.folder;
}

function describe({ kind, sentence, quote: words, record }: Step): string {
  if (kind === 'edit' || kind === 'choice' || kind === 'note') {
    const when = record ? `  (${dateOf(record)} ${timeOf(record)})` : '';
    return oneLine(sentence) + when;
  }
  const lines = [
    oneLine(sentence),
    ...(words ? [quote(abridged(withoutCarriageReturns(words), LONGEST_QUOTE))] : []),
  ];
  return indent(lines.join('\n'), '  ');
}
