import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { confirm } from '../confirm';
import { pickText } from '../pick-text';
import type { Rooms } from '../rooms/rooms';
import { chooseKnot, pickKnot } from './choose';
import { knotsWatching, order, pathInRoom, rigsIn, shortPath } from './rigs';
import type { LocatedRig, LoomKnot } from './rigs';
import type { Target } from './row';

/** A click on "select all" should not cost more runs than a burst of changes may. */
const MOST_UNASKED = 20;

/** Runs a knot on the strands that the user picks. */
export async function runKnot(located: LocatedRig, target: Target | undefined): Promise<void> {
  const { room, rig } = located;
  const knot = await chooseKnot(located, target);
  if (!knot) {
    return;
  }
  const { files } = await order(room, { type: 'listStrands', loom: knot.loom, knot: knot.id });
  if (files.length === 0) {
    throw new Error(`${knot.id} has no strands: ${shortPath(rig, knot.strandFolder)} is empty.`);
  }
  const items = files.map((file) => ({
    label: pickText(path.relative(knot.strandFolder, file)),
    picked: files.length === 1,
    file,
  }));
  const placeHolder = 'Which strands should it run on?';
  const picked = await vscode.window.showQuickPick(items, { placeHolder, canPickMany: true });
  await enqueue(located, knot, picked?.map(({ file }) => file) ?? []);
}

/** Runs files of the Explorer. Where several knots watch one, the user picks. */
export async function runFiles(rooms: Rooms, uris: vscode.Uri[]): Promise<void> {
  const groups = new Map<string, { located: LocatedRig; knots: LoomKnot[]; files: string[] }>();
  for (const uri of uris) {
    const { located, knots, file } = watchersOf(rooms, uri);
    const key = JSON.stringify(knots.map((knot) => knot.file));
    groups.set(key, { located, knots, files: [...(groups.get(key)?.files ?? []), file] });
  }
  for (const { located, knots, files } of groups.values()) {
    const knot = await pickKnot(located.rig, knots);
    if (!knot) {
      return;
    }
    await enqueue(located, knot, files);
  }
}

function watchersOf(
  rooms: Rooms,
  uri: vscode.Uri,
): { located: LocatedRig; knots: LoomKnot[]; file: string } {
  for (const located of rigsIn(rooms)) {
    const file = pathInRoom(located.room, uri);
    const knots = knotsWatching(located.rig, file);
    if (knots.length > 0) {
      return { located, knots, file };
    }
  }
  throw new Error(`No knot watches the folder of ${vscode.workspace.asRelativePath(uri)}.`);
}

async function enqueue({ room }: LocatedRig, knot: LoomKnot, files: string[]): Promise<void> {
  const question = `Run ${knot.id} on ${counted(files.length, 'strand')}?`;
  const isWanted =
    files.length > MOST_UNASKED
      ? await confirm(question, 'Run All', 'Each is one run of an agent.')
      : files.length > 0;
  if (isWanted) {
    await order(room, { type: 'runKnot', loom: knot.loom, knot: knot.id, files });
  }
}
