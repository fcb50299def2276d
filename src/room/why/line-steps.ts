import { conflictsOf } from '../../ledger/files/conflicts';
import { findLine, forebearBeforeRename, forebearOf, type Touch } from '../../ledger/files/descent';
import type { FileHistory } from '../../ledger/files/history';
import type { Line } from '../../ledger/files/parts';
import { positionOf } from '../../ledger/folds/order';
import { causesOf } from './causes';
import { DEEDS, describeEdit } from './describe-edit';
import { Names } from './names';
import type { Sources } from './sources';
import { stepsBehindTaken } from './taken-steps';
import { findFormerName } from './unseen-rename';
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
const ERASED = 'An erasure took the earlier history of this file, so Quipu cannot tell.';
const MAYBE_OLDER = 'What the file held before that edit was not kept, so the line may be older.';
const SINCE = 'Since then, an edit that is not recorded yet';
const IN_CONFLICT = 'It is one draft of a conflict that is still open.';

export function note(sentence: string): Step {
  return { kind: 'note', sentence };
}

/** For the line at `index` of `texts`, which is what the asker takes the file to hold. */
export async function stepsFor(
  sources: Sources,
  name: string,
  texts: string[],
  index: number,
): Promise<Step[]> {
  const own = await sources.historyOf(name);
  const formerName = own.isEmpty ? await findFormerName(sources, texts) : undefined;
  const history = formerName === undefined ? own : await sources.historyOf(formerName);
  const found = findLine(history, texts, index);
  if (!found) {
    const lack = history.erasure ? ERASED : NO_HISTORY;
    return [note(history.isEmpty ? lack : UNRECORDED)];
  }
  const latest: Stage = { path: formerName ?? name, history, line: found.line };
  const stages = await trace(sources, latest);
  const origin = stages.at(-1) ?? latest;
  const names = await Names.load(sources);
  const later = origin === latest ? [] : await tell(sources, names, latest);
  return [
    ...(await tell(sources, names, origin)),
    ...stages.flatMap((stage) => choiceOf(sources, stage) ?? []),
    ...later.map((step) => ({ ...step, isLater: true })),
    ...(formerName === undefined
      ? []
      : [note(`${SINCE} seems to have ${DEEDS.renamed} from ${formerName}.`)]),
    ...(found.touch ? [note(`${SINCE} ${DEEDS[found.touch]}.`)] : []),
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
    return [note(stage.history.erasure ? ERASED : BEFORE_QUIPU)];
  }
  const record = positionOf(edit);
  return [
    { kind: 'edit', sentence: describeEdit(names, edit, stage.touch), record, path: stage.path },
    ...(removes.some(({ form }) => form?.type === 'unknown') ? [note(MAYBE_OLDER)] : []),
    ...(edit.patch.taken
      ? await stepsBehindTaken(sources, names, stage.line)
      : await causesOf(sources, names, edit)),
  ];
}

function choiceOf({ owner }: Sources, { history, line }: Stage): Step | undefined {
  const choice = history.lineage.records.findLast(
    ({ verb, patch }) => verb === 'merge.resolve' && patch.keeps.includes(line.hunk.id),
  );
  const sentence = `${owner} chose this draft in a conflict.`;
  return choice && { kind: 'choice', sentence, record: positionOf(choice) };
}

function isInConflict({ history, line }: Stage): boolean {
  return conflictsOf(history).some(({ drafts }) =>
    drafts.some(({ hunks }) => hunks.includes(line.hunk)),
  );
}
