import { expect } from 'vitest';
import type { CommandOf } from '../../src/room/commands';
import type { Point } from '../../src/room/frontier/commands';
import { until, type Chat, type Site } from './room';

type What = CommandOf<'rewind'>['what'];

export function previewRewind({ room, scope }: Chat, point: Point, what: What = 'both') {
  return room.run({ type: 'previewRewind', scope, point, what });
}

/** Previews and confirms, and answers with the rewind's row once the chat has it. */
export async function rewind(chat: Chat, point: Point, what: What = 'both') {
  const { room, scope } = chat;
  const count = rewindsOf(chat).length;
  const { token } = await previewRewind(chat, point, what);
  await room.run({ type: 'rewind', scope, point, what, token });
  return until(() => rewindsOf(chat)[count]);
}

/** Runs a turn again, perhaps with other words, and waits for its end. */
export async function resend(chat: Chat, before: string, text?: string) {
  const { room, scope } = chat;
  const move = { scope, point: { before }, what: 'conversation' } as const;
  const { turn } = await room.run({ type: 'rewind', ...move, resend: { text, place: 'panel' } });
  return chat.ending(turn);
}

export function rewindsOf(chat: Chat) {
  return chat.rows.filter((row) => row.kind === 'rewind');
}

export function liveReplies(chat: Chat): string[] {
  return chat.rows.flatMap((row) => (row.kind === 'reply' && !row.isRewound ? row.text : []));
}

/** All that the scripted agent gets with the next message, which must be a new session's first. */
export async function nextBriefing(site: Site, chat: Chat): Promise<string> {
  await chat.ask('think Where was I?');
  const { sessionId, blocks } = site.prompts.at(-1);
  expect(site.prompts.filter((prompt) => prompt.sessionId === sessionId)).toHaveLength(1);
  return blocks.slice(1).join('\n');
}
