import path from 'node:path';
import { counted } from '../../common/counted';
import type { ActiveRig, KnotView, LoomView } from '../../room/rig/views';
import { dotted } from '../dotted';
import type { FolderRoom } from '../rooms/folder-room';
import { knotsIn, shortPath, type LocatedRig } from './rigs';
import { ICONS, type Row } from './row';
import { heldRows, queueRows, runRows } from './run-rows';

const KNOT_ICONS = { ...ICONS, processing: ICONS.running };

/** The top row of a folder that has a rig, with all that is below it. */
export function folderRow(room: FolderRoom, { namesFolder }: { namesFolder: boolean }): Row {
  const rig = room.view?.rig?.active;
  if (!rig) {
    return { room: room.id, id: room.id, label: room.folder.name, ...withoutRig(room) };
  }
  const located = { room, rig };
  return {
    ...rowIn(located, 'rig'),
    label: rig.name,
    description: dotted(namesFolder && room.folder.name, stateOf(rig)),
    icon: { id: 'circuit-board' },
    traits: ['rig', ...traitsOf(rig)],
    children: [
      ...noticeRows(located),
      ...heldRows(located, rowIn(located, 'held')),
      ...problemRows(located),
      ...rig.looms.map((loom) => loomRow(located, loom)),
      ...queueRows(located, rowIn(located, 'queue')),
      ...runRows(located, rowIn(located, 'runs')),
    ],
  };
}

export function traitsOf({ isEnabled, consent, isPaused, queueLength }: ActiveRig): string[] {
  return [
    ...(consent ? ['asking'] : []),
    ...(isEnabled ? ['enabled', isPaused ? 'paused' : 'going'] : []),
    ...(isEnabled && queueLength > 0 ? ['busy'] : []),
  ];
}

function rowIn({ room, rig }: LocatedRig, id: string): Pick<Row, 'room' | 'rig' | 'id'> {
  return { room: room.id, rig: rig.folder, id: `${room.id}/${rig.name}/${id}` };
}

function withoutRig({ status, view }: FolderRoom): Partial<Row> {
  if (status.state === 'unavailable') {
    return { description: status.cause, icon: ICONS.failed };
  }
  return (view?.rig?.names.length ?? 0) > 1
    ? { description: 'choose a rig', icon: ICONS.warning, click: 'quipu.rig.switch' }
    : { description: 'loading', icon: ICONS.running };
}

function stateOf({ isEnabled, consent, isPaused, queue }: ActiveRig): string {
  if (consent) {
    return isEnabled ? 'asks for more' : 'not enabled';
  }
  if (isPaused) {
    return 'paused';
  }
  return queue.some(({ isRunning }) => isRunning) ? 'running' : 'watching';
}

function noticeRows(located: LocatedRig): Row[] {
  const { rig } = located;
  const rows: Row[] = [];
  if (rig.consent) {
    rows.push({
      ...rowIn(located, 'consent'),
      label: rig.isEnabled ? 'Review what it asks for...' : 'Enable this rig...',
      description: 'nothing runs until you do',
      icon: { ...ICONS.warning, id: 'shield' },
      click: 'quipu.rig.enable',
    });
  }
  if (rig.delay) {
    rows.push({ ...rowIn(located, 'delay'), label: rig.delay, icon: ICONS.queued });
  }
  if (knotsIn(rig).length + rig.problems.length === 0) {
    const click = 'quipu.rig.newKnot';
    rows.push({ ...rowIn(located, 'empty'), label: 'Add a knot...', icon: { id: 'add' }, click });
  }
  return rows;
}

function problemRows(located: LocatedRig): Row[] {
  const { problems } = located.rig;
  const children = problems.map(({ severity, file, line, message }, index): Row => ({
    ...rowIn(located, `problem/${index}`),
    file,
    line,
    label: `${path.basename(file)}:${line}`,
    description: message,
    icon: severity === 'error' ? ICONS.failed : ICONS.warning,
    click: 'quipu.rig.openFile',
  }));
  const label = counted(problems.length, 'problem');
  return problems.length > 0
    ? [{ ...rowIn(located, 'problems'), label, icon: ICONS.warning, children }]
    : [];
}

function loomRow(located: LocatedRig, { id, knots }: LoomView): Row {
  return {
    ...rowIn(located, `loom/${id}`),
    loom: id,
    label: id,
    icon: { id: 'layers' },
    traits: ['loom'],
    children: knots.map((knot) => knotRow(located, id, knot)),
  };
}

function knotRow(located: LocatedRig, loom: string, knot: KnotView): Row {
  const { rig } = located;
  const { id, file, event, status, lastStrand, lastError } = knot;
  const source = event
    ? `${event.id} from ${event.producer}`
    : `${shortPath(rig, knot.strandFolder)}/`;
  return {
    ...rowIn(located, `knot/${loom}/${id}`),
    loom,
    knot: id,
    file,
    label: id,
    description: dotted(status, lastError ?? source),
    details: [
      `Watches ${source}`,
      `Profile: ${knot.profile}`,
      lastStrand && `Last strand: ${shortPath(rig, lastStrand)}`,
      lastError && `Last error: ${lastError}`,
    ],
    icon: KNOT_ICONS[status],
    traits: ['knot', ...(rig.isEnabled ? ['runnable'] : [])],
    click: 'quipu.rig.openFile',
  };
}
