import { positionOf } from '../../ledger/folds/order';
import type { Note } from '../../ledger/knowledge/note';
import { ROOM_CHANNEL, type Hash } from '../../ledger/record';
import { OWNER } from '../authors';
import type { Handlers, Result } from '../commands';
import type { RoomParts } from '../parts';
import { isListed } from '../peers/listed';
import type { KnowledgeCommandType } from './commands';
import { addNote, findNote, invalidateNote, type NewNote, type Writer } from './writing';

const AS_OWNER: Writer = { author: OWNER, channel: ROOM_CHANNEL, causes: [] };

export function makeKnowledgeHandlers(room: RoomParts): Pick<Handlers, KnowledgeCommandType> {
  async function find(id: string): Promise<Note> {
    return findNote((await room.knowledge.current()).notes, id, OWNER);
  }

  async function add(note: NewNote, causes: Hash[] = []): Promise<{ note: Note }> {
    return { note: await addNote(room, { ...AS_OWNER, causes }, note, () => true) };
  }

  return {
    addNote: (command) => add(command),
    async adoptNote(command) {
      const { id, body, key, standing, parents, position } = await find(command.id);
      if (body === undefined || standing === 'stale' || standing === 'rewound') {
        throw new Error(`${id} is ${standing}, so it cannot be adopted. Add a new note instead.`);
      }
      // A copy that derived from an agent's note could be invalidated, or rewound, along with that.
      const derivedFrom = standing === 'imported' ? [id] : parents;
      return add({ body, key, derivedFrom }, [position.hash]);
    },
    async invalidateNote(command) {
      const stale = await invalidateNote(room, AS_OWNER, command);
      return { stale: stale.map(({ id }) => id) };
    },
    async listNotes() {
      return { notes: (await room.knowledge.current()).notes };
    },
    async locateNote({ id }) {
      return locate(room, await find(id));
    },
  };
}

async function locate(room: RoomParts, note: Note): Promise<Result<'locateNote'>> {
  const { store } = room.ledger;
  const { scope } = note;
  const [entry] = await store.get([note.position.hash]);
  const causes = await store.get(entry?.caused_by ?? []);
  const id = causes.find(({ verb }) => verb.startsWith('tool.'))?.target.artifact;
  const [request] = id === undefined ? [] : await store.query({ artifacts: [id], limit: 1 });
  if (scope === undefined || !isListed(room, scope) || !request) {
    throw new Error(`${note.id} was not written in a conversation of this room.`);
  }
  return { scope, id: request.target.artifact, position: positionOf(request) };
}
