import * as z from 'zod';

/** Lengths are in characters. `notes` counts those in force, and binds all but the owner. */
export const LIMITS = { body: 2000, key: 80, reason: 500, parents: 20, notes: 200 };

export const NOTE_ID_DIGITS = 8;
const NOTE_IDS = new RegExp(`\\bnote:[0-9a-f]{${NOTE_ID_DIGITS}}\\b`, 'g');
const NOTE_ARTIFACT = new RegExp(`^note:[0-9a-f]{${NOTE_ID_DIGITS}}(/[0-9a-f]+)?$`);

/** `withdrawn` is what a conversation is told of a note that is no longer in force, yet not stale. */
const toldSchema = z.object({
  id: z.string(),
  as: z.enum(['live', 'conflict', 'stale', 'withdrawn']),
});

export const KNOWLEDGE_PATCHES = {
  // note:<id>, or note:<id>/<hash of its key>
  /**
   * Among its causes are the notes that it derives from, and those under its key that its author had
   * seen. With the key's hash in the artifact, an erased note thus keeps its place among the others.
   */
  'knowledge.append': z.object({
    body: z.string(),
    key: z.string().optional(),
    derivedFrom: z.array(z.string()),
  }),
  'knowledge.invalidate': z.object({ reason: z.string() }),

  // told:<turn>
  /** What a prompt or a tool's answer has said about notes. It holds none of their words. */
  'knowledge.told': z.object({ notes: z.array(toldSchema) }),
  /** The ids that a reply names. */
  'knowledge.cited': z.object({ notes: z.array(z.string()) }),
};

export type Told = z.infer<typeof toldSchema>;

/** `slot` is what the notes under one key have in common. */
export function readNoteArtifact(artifact: string): { id: string; slot?: string } {
  const [id = '', slot] = artifact.split('/');
  return { id, slot };
}

export function isNoteArtifact(artifact: string): boolean {
  return NOTE_ARTIFACT.test(artifact);
}

export function toldArtifact(turn: string): string {
  return turn.replace(/^turn/, 'told');
}

export function noteIdsIn(text: string): string[] {
  return [...new Set(text.match(NOTE_IDS))];
}
