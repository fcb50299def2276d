import { conflictsOf } from '../../ledger/files/conflicts';
import { findLine, forebearBeforeRename, forebearOf, type Touch } from '../../ledger/files/descent';
import type { FileHistory } from '../../ledger/files/history';
import { standingOf, type Line } from '../../ledger/files/parts';
import { causesOf } from './causes';
import { Names } from './names';
import type { Sources } from './sources';
import type { Step } from './views';

/** A line, with the edit that added it under one name of the file. */
interface Stage {
  path: string;
  history: FileHistory;
  line: Line;
  /** Absent for the edit that came up with the line. */
  touch?: Touch;
}

const NO_HISTORY = 'Quipu has recorded no change to this file, so it cannot tell.';
const UNRECORDED = 'This line is not recorded yet: it is unsaved, or newer than Quipu’s last look.';
const BEFORE_QUIPU = 'This line was already there when Quipu first saw the file.';
const MAYBE_OLDER = 'What the file held before that edit was not kept, so the line may be older.';
const IN_CONFLICT = 'It is one draft of a conflict that is still open.';
const OUTSIDE = 'An outside edit (a formatter, git or another program)';

export function note(sentence: string): Step {
  return { kind: 'note', sentence };
}

/** For the line at `index` of `texts`, which is what the asker takes the file to hold. */
export async function stepsFor(
  sources: Sources,
  path: string,
  texts: string[],
  index: number,
): Promise<Step[]> {
  const history = await sources.historyOf(path);
  const found = findLine(history, texts, index);
  if (!found) {
    return [note(history.isEmpty ? NO_HISTORY : UNRECORDED)];
  }
  const latest: Stage = { path, history, line: found.line };
  const stages = await trace(sources, latest);
  const origin = stages.at(-1) ?? latest;
  const names = await Names.load(sources);
  const later = origin === latest ? [] : await tell(sources, names, latest);
  const unrecorded =
    found.touch && `Since then, a change that is not recorded yet ${deedOf(found.touch)}.`;
  return [
    ...(await tell(sources, names, origin)),
    ...stages.flatMap((stage) => choiceOf(sources, stage) ?? []),
    ...later.map((step) => ({ ...step, isLater: true })),
    ...(unrecorded ? [note(unrecorded)] : []),
    ...(isInConflict(latest) ? [note(IN_CONFLICT)] : []),
  ];
}

/** From the latest stage back to the first, setting the `touch` of each on the way. */
async function trace({ historyOf }: Sources, latest: Stage): Promise<Stage[]> {
  const stages = [latest];
  const visited = new Set<string>();
  for (const stage of stages) {
    const { path, history, line } = stage;
    visited.add(line.hunk.edit.hash);
    const { movedFrom } = line.hunk.edit.patch;
    const former = movedFrom === undefined ? history : await historyOf(movedFrom);
    const forebear =
      movedFrom === undefined
        ? forebearOf(history, line)
        : forebearBeforeRename(former, path, line);
    if (forebear && !visited.has(forebear.line.hunk.edit.hash)) {
      stage.touch = forebear.touch;
      stages.push({ path: movedFrom ?? path, history: former, line: forebear.line });
    }
  }
  return stages;
}

async function tell(sources: Sources, names: Names, stage: Stage): Promise<Step[]> {
  const { edit, removes } = stage.line.hunk;
  if (edit.patch.source === 'baseline') {
    return [note(BEFORE_QUIPU)];
  }
  const record = { hash: edit.hash, time: edit.time };
  return [
    { kind: 'edit', sentence: describeEdit(names, stage), record, path: stage.path },
    ...(removes.some(({ form }) => form?.type === 'unknown') ? [note(MAYBE_OLDER)] : []),
    ...(await causesOf(sources, names, edit)),
  ];
}

function describeEdit(names: Names, { path, line, touch }: Stage): string {
  const { edit } = line.hunk;
  const { source, isUncertain, movedFrom } = edit.patch;
  const author = standingOf(edit) === 'outside' ? OUTSIDE : names.of(edit.actor);
  const subject = isUncertain ? `${author} probably` : author;
  const doubt = isUncertain ? ' That happened during its call, but the author is uncertain.' : '';
  if (touch) {
    const deed = touch === 'renamed' ? `renamed ${movedFrom} to ${path}` : deedOf(touch);
    return `${subject} ${deed} later.${doubt}`;
  }
  if (source === 'resolution') {
    return `${subject} wrote this line to resolve a conflict.`;
  }
  const isTyped = source === 'saved' || source === 'typed';
  return `${subject} ${isTyped ? 'typed' : 'wrote'} this line.${doubt}`;
}

function deedOf(touch: Touch): string {
  return touch === 'restored' ? 'put it back' : `${touch} it`;
}

function choiceOf({ owner }: Sources, { history, line }: Stage): Step | undefined {
  const choice = history.lineage.records.findLast(
    ({ verb, patch }) => verb === 'merge.resolve' && patch.keeps.includes(line.hunk.id),
  );
  const sentence = `${owner} chose this draft in a conflict.`;
  return choice && { kind: 'choice', sentence, record: { hash: choice.hash, time: choice.time } };
}

function isInConflict({ history, line }: Stage): boolean {
  return conflictsOf(history).some(({ drafts }) =>
    drafts.some(({ hunks }) => hunks.includes(line.hunk)),
  );
}
