import * as vscode from 'vscode';
import type { Note } from '../../ledger/knowledge/note';
import type { RoomClient } from '../../room/client';
import type { Panels } from '../panel/panels';
import { register, registerForRows } from '../register-command';
import { chooseRoom } from '../rooms/choose-room';
import type { Rooms } from '../rooms/rooms';
import type { NoteTarget } from './nodes';
import { notifyOfNotes } from './notifier';
import { KnowledgeTree } from './tree';

/** The room that a command is for, with its notes as they are now. */
interface Subject {
  room: string;
  client: RoomClient;
  notes: Note[];
  /** The note whose row it was given from, and all that are selected with it. */
  chosen: Note[];
}

export function registerKnowledge(rooms: Rooms, panels: Panels): vscode.Disposable {
  const tree = new KnowledgeTree(rooms);

  function command(name: string, action: (subject: Subject) => unknown): vscode.Disposable {
    return registerForRows(
      `quipu.knowledge.${name}`,
      async (target?: NoteTarget, selection?: NoteTarget[]) => {
        const subject = await subjectOf(rooms, target, selection);
        return subject && action(subject);
      },
    );
  }

  /** For a command that only a row, or a flag on a reply, offers. */
  function noteCommand(
    name: string,
    action: (note: Note, subject: Subject) => unknown,
  ): vscode.Disposable {
    return command(name, (subject) => {
      const [note] = subject.chosen;
      if (!note) {
        throw new Error('Choose a note in the Knowledge view for this.');
      }
      return action(note, subject);
    });
  }

  async function show(room: string, { id, standing }: Note): Promise<void> {
    await tree.reveal(room, id);
    if (standing === 'overridden') {
      void vscode.window.showWarningMessage(
        'A member who outranks you has a note under that key, so yours reaches no agent.',
      );
    }
  }

  async function add({ room, client, notes }: Subject, parents: Note[]): Promise<void> {
    const { askForNote } = await import('./asking');
    const words = await askForNote(notes, parents);
    if (words) {
      const derivedFrom = parents.map(({ id }) => id);
      const { note } = await client.run({ type: 'addNote', ...words, derivedFrom });
      await show(room, note);
    }
  }

  return vscode.Disposable.from(
    tree,
    notifyOfNotes(rooms),
    register('quipu.knowledge.add', async (focused?: NoteTarget) => {
      const subject = await subjectOf(rooms, focused);
      return subject && add(subject, []);
    }),
    command('derive', async (subject) => {
      const { notes, chosen } = subject;
      const { pickNote } = await import('./asking');
      const first = chosen[0] ?? (await pickNote(notes, 'sound', 'Which note does it rest on?'));
      return first && add(subject, [first, ...chosen.slice(1)]);
    }),
    command('invalidate', async ({ client, notes, chosen }) => {
      const { askForReason, pickNote } = await import('./asking');
      const note = chosen[0] ?? (await pickNote(notes, 'invalidatable', 'Which note is wrong?'));
      const reason = note && (await askForReason(notes, note));
      if (note && reason !== undefined) {
        await client.run({ type: 'invalidateNote', id: note.id, reason });
      }
    }),
    noteCommand('adopt', async ({ id }, { room, client }) => {
      const { note } = await client.run({ type: 'adoptNote', id });
      await show(room, note);
    }),
    noteCommand('openConversation', async (note, { room, client }) => {
      const { scope, id, position } = await client.run({ type: 'locateNote', id: note.id });
      await panels.show({ room, scope }, { kind: 'row', id, position });
    }),
    noteCommand('copy', ({ body = '' }) => vscode.env.clipboard.writeText(body)),
    noteCommand('copyId', ({ id }) => vscode.env.clipboard.writeText(id)),
    noteCommand('reveal', ({ id }, { room }) => tree.reveal(room, id)),
  );
}

async function subjectOf(
  rooms: Rooms,
  target: NoteTarget | undefined,
  selection: NoteTarget[] = [],
): Promise<Subject | undefined> {
  if (rooms.all.length === 0) {
    throw new Error('Notes belong to a folder. Open one first.');
  }
  const room = target ? rooms.get(target.room) : await chooseRoom(rooms, 'Which folder’s notes?');
  if (!room) {
    return undefined;
  }
  const client = await room.open();
  const { notes } = await client.run({ type: 'listNotes' });
  const ids = new Set(
    [target, ...selection].map((each) => each?.room === room.id && each.note?.id),
  );
  const chosen = [...ids].flatMap((id) => notes.find((note) => note.id === id) ?? []);
  return { room: room.id, client, notes, chosen };
}
