import path from 'node:path';
import { counted } from '../../common/counted';
import type { QueuedView, RunView } from '../../room/rig/views';
import { describeTime } from '../../webview/shared/time-words';
import { dotted } from '../dotted';
import { describeAge } from '../history/age';
import { shortPath, type LocatedRig } from './rigs';
import { ICONS, type Icon, type Row } from './row';

/** What the rows of one section have in common. */
type Section = Pick<Row, 'room' | 'rig' | 'id'>;

const SHORT_HASH = 7;
const WHY_DELAYED =
  'Its knot has had the runs that quipu.rig.runsPerHour allows. Run Now does not wait.';

export function heldRows({ rig }: LocatedRig, section: Section): Row[] {
  if (!rig.held) {
    return [];
  }
  const { count, files, isGrowing } = rig.held;
  const children = files.map((file) => fileRow(section, file, shortPath(rig, file)));
  return [
    {
      ...section,
      label: `${counted(count, 'change')} held`,
      description: isGrowing ? 'more are coming' : 'run or skip them',
      icon: ICONS.warning,
      traits: isGrowing ? [] : ['held'],
      isFolded: true,
      children: [...children, ...moreRows(section, count - files.length)],
    },
  ];
}

export function queueRows(located: LocatedRig, section: Section): Row[] {
  const { queue, queueLength, isEnabled } = located.rig;
  const row: Row = {
    ...section,
    label: 'Queue',
    description: String(queueLength),
    icon: { id: 'list-ordered' },
    traits: isEnabled ? ['queue'] : [],
    children: [
      ...queue.map((entry) => entryRow(located, section, entry)),
      ...moreRows(section, queueLength - queue.length),
    ],
  };
  return queueLength > 0 ? [row] : [];
}

export function runRows(located: LocatedRig, section: Section): Row[] {
  const children = located.rig.runs.map((run) => runRow(located, section, run));
  const row = { ...section, label: 'Recent runs', icon: { id: 'history' }, children };
  return children.length > 0 ? [row] : [];
}

function entryRow({ room, rig }: LocatedRig, section: Section, entry: QueuedView): Row {
  const { approvals = [], questions = [] } = room.view ?? {};
  const isWaiting = [...approvals, ...questions].some(({ scope }) => scope === entry.scope);
  const activity = entry.isRunning ? 'running' : 'queued';
  const delay = entry.delayedUntil && `held until ${describeTime(entry.delayedUntil)}`;
  return {
    ...strandRow(section, entry),
    description: dotted(entry.knot, isWaiting ? 'waits for you' : delay || activity),
    details: [`${entry.kind}: ${shortPath(rig, entry.file)}`, delay ? WHY_DELAYED : undefined],
    icon: ICONS[isWaiting ? 'waiting' : activity],
    traits: [...(rig.isEnabled ? ['entry'] : []), ...(entry.scope ? ['conversation'] : [])],
  };
}

function runRow({ rig }: LocatedRig, section: Section, run: RunView): Row {
  const { outcome, detail } = run;
  const { commit, error, leftOut = [] } = run.committed ?? {};
  const row = strandRow(section, run);
  return {
    ...row,
    description: dotted(
      run.knot,
      outcome !== 'completed' && outcome,
      commit?.slice(0, SHORT_HASH),
      error !== undefined && 'commit failed',
      describeAge(run.time),
    ),
    details: [
      `${run.kind}: ${shortPath(rig, run.file)}`,
      detail,
      commit && `Commit: ${commit}`,
      error && `The commit failed: ${error}`,
    ],
    icon: iconOf(run),
    traits: [
      'run',
      ...(rig.isEnabled ? ['retryable'] : []),
      ...(run.scope ? ['conversation'] : []),
    ],
    children: leftOut.map((file) => ({
      ...fileRow({ ...section, id: row.id }, file, shortPath(rig, file)),
      description: 'left out of the commit',
    })),
  };
}

function iconOf({ outcome, committed }: RunView): Icon {
  if (outcome !== 'completed') {
    return outcome === 'failed' ? ICONS.failed : ICONS.dropped;
  }
  const isWhole = committed?.error === undefined && !committed?.leftOut.length;
  return isWhole ? ICONS.completed : ICONS.warning;
}

function strandRow(section: Section, { id, loom, knot, file, scope }: QueuedView | RunView): Row {
  const click = scope === undefined ? 'quipu.rig.openFile' : 'quipu.rig.openRun';
  const target = { run: id, loom, knot, file, scope };
  return { ...section, ...target, id: `${section.id}/${id}`, label: path.basename(file), click };
}

function fileRow(section: Section, file: string, label: string): Row {
  const id = `${section.id}/${file}`;
  return { ...section, id, file, label, icon: { id: 'file' }, click: 'quipu.rig.openFile' };
}

function moreRows(section: Section, count: number): Row[] {
  return count > 0 ? [{ ...section, id: `${section.id}/more`, label: `and ${count} more` }] : [];
}
