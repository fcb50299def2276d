import { readLatest } from '../../ledger/reader';
import { understand } from '../../ledger/record';
import { turnIdOf } from '../../room/ids';
import type { BridgeParts } from '../parts';
import type { ThreadStanding } from './route';
import { isAfter, newest } from './snowflakes';
import { addresseesOf, type Speech } from './speech';

/** Far enough to pass the messages that the owner has typed in the panel meanwhile. */
const MOST_LOOKED_BACK = 50;

export function standingOf(
  parts: BridgeParts,
  threadId: string,
  earlier: Speech[],
): ThreadStanding {
  const known = addresseesOf(parts).map(({ name }) => name);
  const linked = parts.links.inThread(threadId).map(({ bot }) => bot);
  const former = parts.links.formerIn(threadId).map(({ bot }) => bot);
  // One that a person has called in may not have come to that message yet.
  const called = earlier.flatMap(({ role, named }) => (role === 'agent' ? [] : named));
  const members = [...new Set(linked.length > 0 ? [...linked, ...called] : [])];
  return {
    members: members.filter((bot) => known.includes(bot) && !former.includes(bot)),
    former,
    earlier,
  };
}

/** The bots whose conversations in the thread have the message. */
export async function takersOf(
  { links, ledger }: BridgeParts,
  threadId: string,
  { message }: Speech,
): Promise<string[]> {
  const source = { channelId: message.channel_id, messageId: message.id };
  const takers: string[] = [];
  for (const { scope, bot } of [...links.inThread(threadId), ...links.formerIn(threadId)]) {
    const artifacts = [turnIdOf(ledger.home, scope, source)];
    if (await readLatest(ledger.store, { home: ledger.home, artifacts })) {
      takers.push(bot);
    }
  }
  return takers;
}

/** What others have said since the conversation last got a message from the thread. */
export async function unheardBy(
  { ledger }: BridgeParts,
  { scope, bot }: { scope: string; bot: string },
  earlier: Speech[],
): Promise<Speech[]> {
  const entries = await ledger.store.query({
    home: ledger.home,
    channel: scope,
    verbs: ['channel.message'],
    newestFirst: true,
    limit: MOST_LOOKED_BACK,
  });
  const heard = entries
    .map(understand)
    .flatMap((record) => (record?.verb === 'channel.message' && record.patch.source) || []);
  const last = newest('0', ...heard.map(({ messageId }) => messageId));
  return earlier.filter(({ id, byBot, text }) => isAfter(id, last) && byBot !== bot && text !== '');
}
