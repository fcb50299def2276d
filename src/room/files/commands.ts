import * as z from 'zod';

/** Absolute. */
const file = z.string();
/** An editor's text in the encoding of its file, as base64. */
const bytes = z.base64();
/** `base` is what the editor last had in common with the file, and `typed` what it holds now. */
const buffer = { file, base: bytes, typed: bytes };
const conflict = { path: z.string(), conflict: z.string() };

/** The commands by which the owner's own work joins the merge. */
export const fileCommandSchemas = [
  /** For an editor with unsaved typing, when its file has changed. */
  z.object({ type: z.literal('mergeTyping'), ...buffer }),
  /** The same, just before the editor saves. */
  z.object({ type: z.literal('beginSave'), ...buffer }),
  z.object({ type: z.literal('endSave'), file, base: bytes }),
  z.object({ type: z.literal('readConflict'), ...conflict }),
  /** Takes the draft with that letter, or puts `text` in the place of all the drafts. */
  z.object({
    type: z.literal('resolveConflict'),
    ...conflict,
    choice: z.union([z.object({ draft: z.string() }), z.object({ text: z.string() })]),
  }),
] as const;

export interface FileResults {
  /** `merged` is what the editor should hold, and its new base. Absent if it has missed nothing. */
  mergeTyping: { merged?: string };
  beginSave: { merged?: string };
  /** `wholeText` is the file if that draft is taken. */
  readConflict: { drafts: { letter: string; text: string; wholeText: string; isText: boolean }[] };
  /** `delay` says why the file on disk has not changed yet. */
  resolveConflict: { delay?: string };
}
