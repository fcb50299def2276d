import { nameAttachment } from '../../ledger/folds/attachment-name';
import { readAll } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import { QUIPU } from '../authors';
import type { RoomParts } from '../parts';
import { folderOf } from '../team/lookup';
import type { Synchronization } from './synchronization';

const TITLE_LENGTH = 60;

/** Names a conversation after its first message, a person's or another agent's. */
export const titleOnMessage: Synchronization = async (record, room) => {
  const { ledger, state } = room;
  const { channel } = record;
  const words = wordsOf(record, room);
  if (words === undefined || state.scopes.get(channel)?.title !== undefined) {
    return;
  }
  // A second may come before the title of the first is saved.
  const verbs = ['channel.message', 'turn.prompted'];
  const openers = await readAll(ledger.store, { channel, verbs });
  if (openers.find((each) => wordsOf(each, room) !== undefined)?.hash === record.hash) {
    ledger.append({
      author: QUIPU,
      channel,
      artifact: `scope:${channel}`,
      verb: 'scope.titled',
      patch: { title: titleOf(words) },
      causes: [record.hash],
    });
  }
};

function wordsOf(record: Interaction, room: RoomParts): string | undefined {
  if (record.verb === 'turn.prompted') {
    return record.patch.own?.mail?.[0]?.content;
  }
  if (record.verb !== 'channel.message' || record.patch.isStartup) {
    return undefined;
  }
  const { text, attachments = [] } = record.patch;
  const folder = folderOf(room, record.channel);
  return text.trim() || attachments.map((each) => nameAttachment(each, folder)).join(', ');
}

export function titleOf(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return line.length > TITLE_LENGTH
    ? `${line.slice(0, TITLE_LENGTH).replace(/\p{Surrogate}$/u, '')}…`
    : line;
}
