import * as z from 'zod';
import { positionSchema } from '../frontier-patches';

const hash = z.string();
const count = z.int().nonnegative();
const mode = z.int();

/** What a file is, apart from its lines. */
const formSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('absent') }),
  /** It was there, and nobody has its bytes. */
  z.object({ type: z.literal('unknown') }),
  z.object({
    type: z.literal('text'),
    /** UTF-16 always has a byte order mark. */
    encoding: z.enum(['utf8', 'utf8bom', 'utf16le', 'utf16be']),
    mode,
  }),
  /** Also a text that is too long to merge. `blob` is the SHA-256 of its bytes. */
  z.object({ type: z.literal('binary'), blob: hash, size: count, mode }),
  z.object({ type: z.literal('huge'), stamp: z.string(), mode }),
  z.object({ type: z.literal('link'), target: z.string() }),
]);

/** The `client` of the edit that added the line, and its number among the lines of that edit. */
const lineId = z.tuple([count, count]);

/** The smallest part of an edit, which wins, loses or is undone as one. */
const hunkSchema = z.object({
  /** Runs of lines: the id of the first, then how many. */
  removes: z.array(z.tuple([count, count, count])),
  /** Merges as one more line, ahead of `adds`. */
  form: formSchema.optional(),
  /** Each with its ending. */
  adds: z.array(z.string()),
  /** For a hunk that removes nothing: the lines around it. The second is null at the end. */
  between: z.tuple([lineId, lineId.nullable()]).optional(),
});

/** The file's latest records when this one was made. */
const parents = z.array(hash);
/** A hunk is named `<hash of its edit>/<index>`. */
const hunks = z.array(z.string());

const editSchema = z.object({
  parents,
  /**
   * `baseline`: how Quipu first found the file. `tool`, `shell`: an agent's call. `saved`, `typed`
   * (and not saved), `resolution`: the owner. `outside`: nothing explains it.
   */
  source: z.enum(['baseline', 'tool', 'shell', 'saved', 'typed', 'resolution', 'outside']),
  /** The hunks, undos and resolutions among its ancestors that its author had not seen. */
  missed: z.array(z.string()).optional(),
  /** The hunks by its changes that its author's version left out. They may come back. */
  hidden: hunks.optional(),
  /** The latest whole edit that its author had seen. */
  root: hash.optional(),
  /** Its one hunk replaces everything: it creates or deletes the file, or that is not text. */
  isWhole: z.boolean().optional(),
  hunks: z.array(hunkSchema),
  /** Its Yjs client id, and in base64 the update that gives its lines their places. */
  client: count,
  update: z.string(),
  /** An agent's conversation and call. */
  scope: z.string().optional(),
  call: z.string().optional(),
  /** It happened while the call ran, but something else may have done it. */
  isUncertain: z.boolean().optional(),
  /** Its bytes are not in the ledger, since the file's versions had taken all that they may. */
  isUnkept: z.boolean().optional(),
  /** The hunks that its author had not seen, and that it replaces because a version is too large to merge. */
  overwrites: hunks.optional(),
  /** This outside edit is what a switch of the checkout did to the file. */
  isSwitch: z.boolean().optional(),
  /** Present if this `resolution` takes an offer: the other homes' hunks that it brings here. */
  taken: hunks.optional(),
  /** The other path of a rename, which is a deletion there or a creation. */
  movedFrom: z.string().optional(),
  movedTo: z.string().optional(),
});

/** The records of the artifact `file:<path>`. */
export const FILE_PATCHES = {
  'workspace.edit': editSchema,
  'workspace.kept': z.object({ parents, hunks }),
  'workspace.undone': z.object({ parents, hunks }),
  'workspace.redone': z.object({ parents, hunks }),
  /** The disk holds the merge of its ancestors. */
  'workspace.written': z.object({ parents }),
  'merge.resolve': z.object({ parents, keeps: hunks, drops: hunks }),
};

/** One edit, as the call that made it shows it. */
export const changedFileSchema = z.object({
  path: z.string(),
  edit: hash,
  change: z.enum(['created', 'modified', 'deleted']),
  movedFrom: z.string().optional(),
  movedTo: z.string().optional(),
  /** In lines. */
  added: count,
  removed: count,
  isUncertain: z.boolean().optional(),
  /** The earlier bytes were not kept. */
  cannotUndo: z.boolean().optional(),
});

/** What an agent is told about one of its drafts. */
export const inboxNoteSchema = z.object({
  agent: z.string(),
  path: z.string(),
  line: count,
  /** `declined`, `undone` and `stands` are the owner's word on a conflict or in a review. */
  outcome: z.enum(['overridden', 'conflict', 'declined', 'undone', 'stands', 'unmerged']),
  yours: z.string(),
  /** What stands in its place, or against it. `author` is `owner`, `outside` or an agent's name. */
  theirs: z.array(z.object({ author: z.string(), text: z.string() })),
  /** The edits that `yours` comes from, which a rewind may have made the agent forget. */
  edits: z.array(positionSchema).optional(),
  /** Present if `theirs` is on another home, and so not in the file here: the hunks of `yours`. */
  contested: hunks.optional(),
});

export type Form = z.infer<typeof formSchema>;
export type LineId = z.infer<typeof lineId>;
export type HunkPatch = z.infer<typeof hunkSchema>;
export type EditPatch = z.infer<typeof editSchema>;
export type ChangedFile = z.infer<typeof changedFileSchema>;
export type InboxNote = z.infer<typeof inboxNoteSchema>;

/** `path` is relative to the room's folder, with forward slashes. */
export function fileArtifact(path: string): string {
  return `file:${path}`;
}

export function pathOfArtifact(artifact: string): string {
  return artifact.slice(artifact.indexOf(':') + 1);
}
