import { ROOM_CHANNEL, understand, type Entry, type Interaction } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { Fates, withMarks } from '../timeline/fates';
import { isRoutine, isTyped } from './bookkeeping';
import { dateOf, layOut, shortHash, timeOf } from './layout';
import { Narrator } from './narrator';

/** Tells entries, which come oldest first: a heading for each day and conversation, and a line for each. */
export async function* story(
  store: Store,
  folder: string,
  entries: AsyncIterable<Entry> | Entry[],
): AsyncGenerator<string> {
  const narrator = await Narrator.load(store, folder);
  const fates = new Fates(store);
  let section = '';
  let previous: Entry | undefined;
  let channel = ROOM_CHANNEL;
  for await (const entry of entries) {
    if (!(await isTold(narrator, entry)) || (previous && goesOnTyping(previous, entry))) {
      continue;
    }
    previous = entry;
    channel = channelOf(understand(entry), channel) ?? entry.channel;
    if (section !== `${dateOf(entry)} ${channel}`) {
      yield `${section && '\n'}${dateOf(entry)}  ${await narrator.titleOf(channel)}`;
      section = `${dateOf(entry)} ${channel}`;
    }
    const name = narrator.nameOf(entry).padEnd(narrator.nameWidth);
    const text = withMarks(await narrator.tell(entry), [
      ...(await fates.of(entry)),
      ...narrator.marksOf(entry),
    ]);
    yield layOut([shortHash(entry.hash), timeOf(entry), name], text);
  }
}

/** Whether the story would lack something without it. */
export async function isTold(narrator: Narrator, entry: Entry): Promise<boolean> {
  return !isRoutine(entry) && !(await narrator.followsDenial(entry));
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
