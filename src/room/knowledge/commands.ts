import * as z from 'zod';
import type { Position } from '../../ledger/folds/order';
import type { Note } from '../../ledger/knowledge/note';
import type { TypeAmong } from '../command-type';

const id = z.string();

export const knowledgeCommandSchemas = [
  /** As the owner. It replaces every note under its key. */
  z.object({
    type: z.literal('addNote'),
    body: z.string(),
    key: z.string().optional(),
    derivedFrom: z.array(id).optional(),
  }),
  /** Adds a copy as the owner's, which settles a conflict or takes an import up. */
  z.object({ type: z.literal('adoptNote'), id }),
  z.object({ type: z.literal('invalidateNote'), id, reason: z.string() }),
  /** Ask again when `RoomView.notesRevision` changes. */
  z.object({ type: z.literal('listNotes') }),
  /** Finds the call that wrote a note. */
  z.object({ type: z.literal('locateNote'), id }),
] as const;

export type KnowledgeCommandType = TypeAmong<typeof knowledgeCommandSchemas>;

export interface KnowledgeResults {
  addNote: { note: Note };
  adoptNote: { note: Note };
  /** The ids of the note and of all that has gone stale with it. */
  invalidateNote: { stale: string[] };
  /** Oldest first. */
  listNotes: { notes: Note[] };
  locateNote: { scope: string; id: string; position: Position };
}
