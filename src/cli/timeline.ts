import { scan } from '../ledger/reader';
import { ROOM_CHANNEL, understand, type Entry, type Interaction } from '../ledger/record';
import type { Store } from '../ledger/store';
import { isBookkeeping, isTyped } from '../room/story/bookkeeping';
import { dateOf, layOut, shortHash, timeOf } from '../room/story/layout';
import { Narrator } from '../room/story/narrator';
import { Fates, withMarks } from '../room/timeline/fates';
import { refuseOperands, type Command } from './command';
import { readStoredLedger } from '../room/data/stored-ledger';

export const timeline: Command = {
  synopsis: '[--json]',
  summary: 'Tell the room’s story, oldest first',
  details:
    'Each line starts with a hash to give to "quipu why". Times are local.\n' +
    'What no longer stands is marked, as [rewound] or [superseded].',
  options: { json: { summary: 'Print every record whole, one JSON object a line' } },

  async run(invocation) {
    const { operands, flags, output, folder } = invocation;
    refuseOperands(operands);
    await readStoredLedger(invocation, async (store) => {
      let isEmpty = true;
      for await (const line of flags.has('json') ? jsonLines(store) : story(store, folder)) {
        isEmpty = false;
        output.line(line);
        await output.drain();
        if (!output.isOpen) {
          break;
        }
      }
      if (isEmpty) {
        output.note(`Nothing has happened in ${folder} yet.`);
      }
    });
  },
};

async function* jsonLines(store: Store): AsyncGenerator<string> {
  for await (const entry of scan(store)) {
    yield JSON.stringify(entry);
  }
}

async function* story(store: Store, folder: string): AsyncGenerator<string> {
  const narrator = await Narrator.load(store, folder);
  const fates = new Fates(store);
  let section = '';
  let previous: Entry | undefined;
  let channel = ROOM_CHANNEL;
  for await (const entry of scan(store)) {
    const record = understand(entry);
    if (isBookkeeping(record) || (await narrator.followsDenial(entry))) {
      continue;
    }
    if (previous && goesOnTyping(previous, entry)) {
      continue;
    }
    previous = entry;
    channel = channelOf(record, channel) ?? entry.channel;
    if (section !== `${dateOf(entry)} ${channel}`) {
      yield `${section && '\n'}${dateOf(entry)}  ${await narrator.titleOf(channel)}`;
      section = `${dateOf(entry)} ${channel}`;
    }
    const name = narrator.nameOf(entry).padEnd(narrator.nameWidth);
    const text = withMarks(await narrator.tell(entry), await fates.of(entry));
    yield layOut([shortHash(entry.hash), timeOf(entry), name], text);
  }
}

/**
 * Files belong to the room, but an agent's edit and its conflict are told in its conversation.
 * So are the end of a run, its commit and what it sets off.
 */
function channelOf(record: Interaction | undefined, present: string): string | undefined {
  switch (record?.verb) {
    case 'workspace.edit':
    case 'run.ended':
      return record.patch.scope;
    case 'conflict.raised':
    case 'run.committed':
      return present;
    case 'strand.queued':
      return record.patch.chain.length > 0 ? present : undefined;
    default:
      return undefined;
  }
}

/** With auto save, the owner makes an edit every few seconds. */
function goesOnTyping(previous: Entry, entry: Entry): boolean {
  return (
    previous.target.artifact === entry.target.artifact &&
    dateOf(previous) === dateOf(entry) &&
    [previous, entry].map(understand).every(isTyped)
  );
}
