import { comparable, usualEnding, withEnding } from '../../ledger/files/conform';
import { contentOf, encodeText, isSameContent, type Content } from '../../ledger/files/content';
import type { FileHistory } from '../../ledger/files/history';
import { diffLines, originsOf } from '../../ledger/files/line-diff';
import { missedWith } from '../../ledger/files/missed';
import { isOutside } from '../../ledger/files/parts';
import { OWNER, QUIPU } from '../authors';
import type { CommandOf, Result } from '../commands';
import type { RoomParts } from '../parts';
import { realPath } from '../permissions/real-path';
import type { Files } from './files';
import { readSnapshot } from './read-snapshot';
import { SAVED } from './recorder';
import type { TrackedFile } from './tracked-file';

const CLAIM_MS = 5000;
/** An editor gives up on a listener that holds a save for much longer. */
const PATIENCE_MS = 500;

type EditorText = Pick<CommandOf<'mergeTyping'>, 'base' | 'typed'>;

/** Records unsaved typing if the file has changed under it, and answers with the merge. */
export async function mergeTyping(
  { files }: RoomParts,
  command: CommandOf<'mergeTyping'>,
): Promise<Result<'mergeTyping'>> {
  const file = realPath(command.file);
  return (await files.checkouts.tracks(file)) ? mergeBetweenEdits(files, file, command) : {};
}

/** Keeps agents off the file until `endSave`, so that what appears there is known as the owner's. */
export async function beginSave(
  { files }: RoomParts,
  command: CommandOf<'beginSave'>,
): Promise<Result<'beginSave'>> {
  const file = realPath(command.file);
  if (!(await files.checkouts.tracks(file))) {
    return {};
  }
  // That of an attempt before this one would hold up the merge.
  files.claims.release(file, OWNER.name);
  const result = await mergeBetweenEdits(files, file, command);
  // Only now: what was on disk before is not the owner's, and the merge had to be written.
  files.claims.take([file], OWNER.name, CLAIM_MS);
  return result;
}

export async function endSave({ files }: RoomParts, command: CommandOf<'endSave'>): Promise<void> {
  const file = realPath(command.file);
  if (!(await files.checkouts.tracks(file))) {
    return;
  }
  await files.peek(file, (tracked) => {
    const now = readSnapshot(file);
    const { history } = tracked;
    // To save a text over a file that was deleted is to want it back, with or without a change.
    const isText = history.current.content.form.type === 'text';
    const missed = isText ? missedByEditor(history, fromEditor(command.base)) : [];
    if (!history.isEmpty || tracked.seen) {
      files.recorder.record(tracked, { now, content: contentOf(now) }, SAVED, missed);
    }
    files.claims.release(file, OWNER.name);
  });
  await files.use((open) => open(file));
}

/** Under the name of the write-back, so that it alone can write meanwhile. */
async function mergeBetweenEdits(
  files: Files,
  file: string,
  text: EditorText,
): Promise<Result<'mergeTyping'>> {
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const claim = await files.claims.wait([file], QUIPU.name, CLAIM_MS, patience);
  try {
    return await files.use(async (open) => merge(await open(file), text));
  } finally {
    claim?.release();
  }
}

function merge(tracked: TrackedFile, text: EditorText): Result<'mergeTyping'> {
  const { history } = tracked;
  const [held, typed] = [fromEditor(text.base), fromEditor(text.typed)];
  const missed = missedByEditor(history, held);
  const base = history.without(missed).content;
  // Against any other version, the typing would seem to take back what the editor never had.
  if (missed.length === 0 || typed.form.type !== 'text' || !isSameText(base, held)) {
    return {};
  }
  const meant = retyped(base, typed.lines);
  if (!isSameContent(meant, base)) {
    tracked.edit(meant, { author: OWNER, source: 'typed', causes: [] }, missed);
  }
  const { form, lines } = history.current.content;
  return form.type === 'text'
    ? { merged: encodeText(lines, typed.form.encoding).toString('base64') }
    : {};
}

/**
 * Nothing if only outside edits came between, as the editor asks the owner about those by itself.
 * Nor after a switch: typing must not be merged into the files of another branch.
 */
function missedByEditor(history: FileHistory, held: Content): string[] {
  const missed = held.form.type === 'text' ? missedWith(history, held.lines) : [];
  const outside = history.hunks(missed).filter(({ edit }) => isOutside(edit.patch));
  const isSwitched = outside.some(({ edit }) => edit.patch.isSwitch);
  return isSwitched || outside.length === missed.length ? [] : missed;
}

function isSameText(version: Content, held: Content): boolean {
  return (
    version.form.type === 'text' && diffLines(...comparable(version.lines, held.lines)).length === 0
  );
}

/** An editor gives all its lines one ending. Those that were not typed in keep their own bytes. */
function retyped({ form, lines }: Content, typed: string[]): Content {
  const origins = originsOf(...comparable(lines, typed));
  const ending = usualEnding(lines.some((line) => line.endsWith('\n')) ? lines : typed);
  return {
    form,
    lines: typed.map((line, index) => lines[origins[index] ?? -1] ?? withEnding(line, ending)),
  };
}

function fromEditor(base64: string): Content {
  return contentOf({ type: 'file', bytes: Buffer.from(base64, 'base64'), mode: 0 });
}
