import type { Speaker } from '../../src/ledger/discord-patches';
import type { CommandOf } from '../../src/room/commands';
import { Site, until, viewOf, type Chat } from './room';

export const SAM: Speaker = { id: 'discord:2', name: 'Sam', role: 'human' };
export const PEER: Speaker = { id: 'discord:3', name: 'Peer', role: 'agent' };

/** A site in which the owner's own turns ask for nothing. */
export function trustingSite(...flags: string[]): Site {
  const site = new Site('--tools', ...flags);
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  return site;
}

/** Sends a message as Sam, unless `more` names another. */
export async function sendAsGuest(
  { room, scope }: Pick<Chat, 'room' | 'scope'>,
  text: string,
  more: Partial<CommandOf<'send'>> = {},
): Promise<string> {
  return (await room.run({ type: 'send', scope, text, speaker: SAM, ...more })).turn;
}

/** Waits for a request in a conversation, and answers it. */
export async function answer(chat: Chat, decision: 'allow' | 'deny') {
  const id = await chat.request();
  const approval = viewOf(chat.room).approvals.find((open) => open.id === id);
  await chat.settle(id, decision);
  await until(() => chat.view.approvals.every((open) => open.id !== id));
  return approval;
}

/** Waits until just that many turns have ended, and no other runs. */
export async function afterTurns(chat: Chat, count: number): Promise<void> {
  await until(() => chat.endings.length === count && !chat.status.hasTurn);
}
