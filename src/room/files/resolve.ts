import { conflictsOf, letterOf, rulingFor, type Conflict } from '../../ledger/files/conflicts';
import { conform, usualEnding, withEnding } from '../../ledger/files/conform';
import { describeContent, splitLines, type Content } from '../../ledger/files/content';
import type { FileHistory } from '../../ledger/files/history';
import type { Hunk } from '../../ledger/files/parts';
import { isLegacy, toLegacy } from '../../ledger/files/stray-bytes';
import { linesIn } from '../../ledger/files/version';
import { OWNER } from '../authors';
import type { CommandOf, Result } from '../commands';
import type { RoomParts } from '../parts';
import type { TrackedFile } from './tracked-file';

type Named = CommandOf<'readConflict'>;

export function readConflict(room: RoomParts, named: Named): Promise<Result<'readConflict'>> {
  return withConflict(room, named, ({ history }, conflict) => ({
    drafts: conflict.drafts.map(({ hunks, content }, index) => ({
      letter: letterOf(index),
      text: describeContent(content),
      wholeText: describeContent(history.after(rulingFor(hunksOf(conflict), hunks)).content),
      isText: content.form.type === 'text',
    })),
  }));
}

export async function resolveConflict(
  room: RoomParts,
  { choice, ...named }: CommandOf<'resolveConflict'>,
): Promise<Result<'resolveConflict'>> {
  const file = await withConflict(room, named, (tracked, conflict) => {
    if ('text' in choice) {
      const content = withOwnText(tracked.history, conflict, choice.text);
      tracked.asOneChange(() => {
        rule(tracked, conflict, []);
        tracked.edit(content, { author: OWNER, source: 'resolution', causes: [] });
      });
    } else {
      const draft = conflict.drafts.find((_, index) => letterOf(index) === choice.draft);
      if (!draft) {
        throw new Error(`This conflict has no draft ${choice.draft}.`);
      }
      rule(tracked, conflict, draft.hunks);
    }
    return tracked.file;
  });
  await room.ledger.flush();
  return { delay: room.files.delayOf(file)?.reason };
}

function withConflict<Value>(
  { files }: RoomParts,
  { path, conflict: id }: Pick<Named, 'path' | 'conflict'>,
  task: (tracked: TrackedFile, conflict: Conflict) => Value,
): Promise<Value> {
  return files.use(async (open) => {
    const tracked = await open(await files.checkouts.trackedFile(path));
    const conflict = conflictsOf(tracked.history).find((each) => each.id === id);
    if (!conflict) {
      throw new Error(`That conflict in ${path} has been resolved, or its drafts have changed.`);
    }
    return task(tracked, conflict);
  });
}

function rule(tracked: TrackedFile, conflict: Conflict, kept: Hunk[]): void {
  const { verb, patch } = rulingFor(hunksOf(conflict), kept);
  tracked.append(OWNER, { verb, patch: { ...patch, parents: tracked.heads } }, []);
}

function hunksOf({ drafts }: Conflict): Hunk[] {
  return drafts.flatMap(({ hunks }) => hunks);
}

/** The whole file, with the owner's text in place of all the drafts. */
function withOwnText(history: FileHistory, conflict: Conflict, text: string): Content {
  const model = conflict.drafts.find(({ content }) => content.form.type === 'text');
  if (!model) {
    throw new Error('This file is not text, so take one of its drafts.');
  }
  const version = history.after(rulingFor(hunksOf(conflict), model.hunks));
  const { form, lines } = version.content;
  const encoded = isLegacy(lines) ? toLegacy(text) : text;
  if (encoded === undefined) {
    throw new Error('The file is not in UTF-8, and cannot hold some of these characters.');
  }
  const { from, to } = linesIn(version, conflict.region);
  const ending = usualEnding(lines);
  const own = splitLines(encoded).map((line) => withEnding(line, ending));
  const last = own.at(-1);
  if (last?.endsWith('\n') === false && lines[Math.max(from, to - 1)]?.endsWith('\n')) {
    own[own.length - 1] = last + ending;
  }
  return conform(version.content, { form, lines: lines.toSpliced(from, to - from, ...own) });
}
