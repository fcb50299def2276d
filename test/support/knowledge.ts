import { writeFileSync } from 'node:fs';
import type { Note } from '../../src/ledger/knowledge/note';
import type { RoomClient } from '../../src/room/client';
import type { NewNote } from '../../src/room/knowledge/writing';
import { Site, until, type Chat } from './room';
import { teamOf, useTool } from './team';

/** A room with Ada and Bob, who have Quipu's tools, and a conversation with each. */
export async function notingTeam(...agentFlags: string[]) {
  const site = new Site('--tools', ...agentFlags);
  const members = await teamOf(site, 'Ada', 'Bob');
  const [ada, bob] = await Promise.all(members.map((member) => member.start()));
  return { site, room: ada.room, ada, bob };
}

/** Adds a note as the owner, and answers with its id. */
export async function ownerNotes(room: RoomClient, body: string, rest: Partial<NewNote> = {}) {
  return (await room.run({ type: 'addNote', body, ...rest })).note.id;
}

/** Has the agent add a note, and answers with its id. */
export async function agentNotes(chat: Chat, body: string, rest: Partial<NewNote> = {}) {
  return (await answerOf(chat, 'add-note', { body, ...rest })).id as string;
}

/** Has the agent add a note in a turn that began before `meanwhile`, whose notes it has thus not seen. */
export async function notesUnaware(
  chat: Chat,
  go: string,
  note: NewNote,
  meanwhile: () => Promise<unknown>,
) {
  const turn = await chat.send(
    `say Before ${note.body}`,
    `until ${go}`,
    `tool add-note ${JSON.stringify(note)}`,
  );
  await until(() => chat.story.includes(`reply: Before ${note.body}`));
  await meanwhile();
  writeFileSync(go, '');
  await chat.ending(turn);
}

/** What one of Quipu's tools answers the agent with, as data. */
export async function answerOf(chat: Chat, name: string, input = {}) {
  const { status, output } = await useTool(chat, name, input);
  if (status !== 'completed') {
    throw new Error(output);
  }
  return JSON.parse(output);
}

export function invalidate(room: RoomClient, id: string, reason = 'It was made up.') {
  return room.run({ type: 'invalidateNote', id, reason });
}

export async function notesIn(room: RoomClient): Promise<Note[]> {
  return (await room.run({ type: 'listNotes' })).notes;
}

/** How each note stands, by its words. */
export async function standings(room: RoomClient) {
  return Object.fromEntries((await notesIn(room)).map(({ body, standing }) => [body, standing]));
}

/** Sends a message, and answers with the notes that went with it. */
export async function toldWithNext(site: Site, chat: Chat) {
  await chat.ask('say Done.');
  return toldLast(site);
}

export function toldLast(site: Site) {
  const { blocks } = site.prompts.at(-1);
  const lines = blocks.find((block) => block.includes('share notes'))?.split('\n') ?? [];
  return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
}

/** For each turn of a conversation, whether its reply has the flag. */
export function flagged(chat: Chat): boolean[] {
  return chat.endings.map(({ staleFlags }) => staleFlags !== undefined);
}

/** Rewinds the conversation to before a turn, and answers with what brings it back. */
export async function rewindBefore({ room, scope }: Chat, turn: string) {
  const move = { type: 'rewind', scope, what: 'conversation' } as const;
  await room.run({ ...move, point: { before: turn } });
  const { rows } = await room.run({ type: 'earlierRows', scope });
  const { id } = rows.findLast(({ kind }) => kind === 'rewind');
  return () => room.run({ ...move, point: { bringBack: id } });
}
