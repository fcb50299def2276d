import { isDeepStrictEqual } from 'node:util';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';
import { QUIPU } from '../../room/authors';
import type { Bot } from '../gateway/contract';
import type { BridgeParts } from '../parts';
import { idBefore, isAfter } from './snowflakes';

/** From which message on a bot hears the channel, and each who is on the roster. */
export type Admissions = Patch<'discord.admitted'>;

/**
 * Records the roster if it has changed. A stranger's message leaves no trace, so only this tells
 * catching up that it was a stranger's. For a bot that is new here, it waits for the connection.
 */
export async function admit(parts: BridgeParts, bot: Bot): Promise<Admissions> {
  const { ledger, settings } = parts;
  const artifact = `admitted:${settings.channelId}/${bot.settings.name}`;
  let now = idBefore(Date.now());
  const record = await readLatest(ledger.store, { home: ledger.home, artifacts: [artifact] });
  const earlier = record?.verb === 'discord.admitted' ? record.patch : undefined;
  if (!earlier) {
    await bot.connected();
    now = idBefore(Date.now());
  }
  const roster = [settings.ownerId, ...(settings.humans ?? []), ...(settings.peers ?? [])];
  const patch = {
    bot: bot.settings.name,
    start: earlier?.start ?? now,
    users: Object.fromEntries(roster.map((id) => [id, earlier?.users[id] ?? now])),
  };
  if (!isDeepStrictEqual(patch, earlier)) {
    const causes = record ? [record.hash] : [];
    const place = { author: QUIPU, channel: ROOM_CHANNEL, artifact, causes };
    // Not committed, so that the ledger keeps trying if the disk is full.
    parts.detach(ledger.append({ ...place, verb: 'discord.admitted', patch }).saved);
  }
  return patch;
}

export function wasAdmitted(admissions: Admissions, userId: string, messageId: string): boolean {
  return isAfter(messageId, admissions.users[userId] ?? admissions.start);
}
