import { comparable, usualEnding, withEnding } from '../../ledger/files/conform';
import { contentOf, encodeText, isSameContent, type Content } from '../../ledger/files/content';
import type { FileHistory } from '../../ledger/files/history';
import { diffLines, originsOf } from '../../ledger/files/line-diff';
import { missedWith } from '../../ledger/files/missed';
import { isOutside } from '../../ledger/files/parts';
import { OWNER } from '../authors';
import type { CommandOf, Result } from '../commands';
import type { RoomParts } from '../parts';
import { realPath } from '../permissions/real-path';
import { readSnapshot } from './read-snapshot';
import { SAVED } from './recorder';

const SAVE_CLAIM_MS = 5000;
/** An editor gives up on a listener that holds a save for much longer. */
const SAVE_PATIENCE_MS = 500;

/** Records unsaved typing if the file has changed under it, and answers with the merge. */
export async function mergeTyping(
  { files }: RoomParts,
  command: Omit<CommandOf<'mergeTyping'>, 'type'>,
): Promise<Result<'mergeTyping'>> {
  const file = realPath(command.file);
  if (!(await files.checkouts.tracks(file))) {
    return {};
  }
  const [held, typed] = [fromEditor(command.base), fromEditor(command.typed)];
  return files.use(async (open) => {
    const tracked = await open(file);
    const { history } = tracked;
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
  });
}

/** Keeps agents off the file until `endSave`, so that what appears there is known as the owner's. */
export async function beginSave(
  room: RoomParts,
  command: CommandOf<'beginSave'>,
): Promise<Result<'beginSave'>> {
  const { claims, checkouts } = room.files;
  const file = realPath(command.file);
  if (!(await checkouts.tracks(file))) {
    return {};
  }
  // That of an attempt before this one would hold up the merge.
  claims.release(file, OWNER.name);
  const patience = AbortSignal.timeout(SAVE_PATIENCE_MS);
  (await claims.wait([file], OWNER.name, SAVE_CLAIM_MS, patience))?.release();
  const result = await mergeTyping(room, command);
  // Only now: what was on disk before is not the owner's, and the merge had to be written.
  claims.take([file], OWNER.name, SAVE_CLAIM_MS);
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

/**
 * Nothing if only outside edits came between. The editor asks the owner about those by itself, and
 * typing must not be merged into the files of another branch.
 */
function missedByEditor(history: FileHistory, held: Content): string[] {
  const missed = held.form.type === 'text' ? missedWith(history, held.lines) : [];
  const outside = history.hunks(missed).filter(({ edit }) => isOutside(edit.patch));
  return outside.length === missed.length ? [] : missed;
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
