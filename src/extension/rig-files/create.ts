import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { codeOf } from '../../common/errors';
import type { RigPlace } from '../../knot/format/definitions';
import { DEFAULT_RIG, findRigs, foldersIn } from '../../knot/format/find-rigs';
import { parseKnot } from '../../knot/format/knot';
import { agentTypes } from '../../room/settings';
import { pickOne } from '../pick-one';
import { askKnot, askName, askRig } from './ask';
import { settingsOf } from './check';
import { pickRoot } from './pick';
import { placeOf } from './places';
import { DEFAULT_PROFILE, knotFile, profileFile, strandDirOf } from './templates';
import type { KnotPlan, NewFile } from './templates';
import { profileRefs } from './values';

const INSTALL_SKILLS = 'Install Skills...';

/** A row of the Rig view, or the same from another caller. Whatever it lacks is asked for. */
const originSchema = z
  .object({
    rig: z.string().refine((folder) => path.isAbsolute(folder)),
    loom: z.string().optional().catch(undefined),
  })
  .optional()
  .catch(undefined);

export async function newRig(): Promise<void> {
  const root = await pickRoot();
  const name = root && (await askName('rig', findRigs(root), DEFAULT_RIG));
  if (root && name) {
    const place = placeOf(path.join(root, name));
    await writeAndOpen(profileFile(place, DEFAULT_PROFILE));
    const message = `${name} has a profile, and needs a knot to do anything.`;
    void offerKnot(`${message} With Quipu’s skills, an agent can write one for you.`, place);
  }
}

export async function newLoom(origin: unknown): Promise<void> {
  const place = await rigOf(origin);
  const loom = place && (await askName('loom', foldersIn(place.folder)));
  if (place && loom) {
    await mkdir(path.join(place.folder, loom), { recursive: true });
    void offerKnot(`${loom} is ready for its first knot.`, place, loom);
  }
}

export async function newKnot(origin: unknown): Promise<void> {
  const place = await rigOf(origin);
  const plan = place && (await askKnot(place, { loom: originSchema.parse(origin)?.loom }));
  if (place && plan) {
    await writeKnot(place, plan);
  }
}

export async function newProfile(origin: unknown): Promise<void> {
  const place = await rigOf(origin);
  const name = place && (await askName('profile', profileRefs(place)));
  if (!place || !name) {
    return;
  }
  const agents = [
    { type: undefined, title: 'The default agent' },
    ...agentTypes(settingsOf(place)),
  ];
  const agent = await pickOne(agents, 'Which agent runs it?', ({ title }) => [title]);
  if (agent) {
    await writeAndOpen(profileFile(place, name, agent.type));
  }
}

export async function watchFolder(origin: unknown): Promise<void> {
  const project = origin instanceof vscode.Uri && vscode.workspace.getWorkspaceFolder(origin);
  if (!project) {
    throw new Error('Choose a folder of the project in the Explorer, and use its menu.');
  }
  const place = await askRig(project.uri.fsPath);
  if (!place) {
    return;
  }
  const folder = path.resolve(origin.fsPath);
  const known = { strandDir: strandDirOf(place, folder) };
  const plan = await askKnot(place, known, `review-${path.basename(folder)}`);
  if (!plan) {
    return;
  }
  const { file, text } = knotFile(place, plan);
  if (parseKnot(file, text, place).value?.strandFolder !== folder) {
    throw new Error(`A knot cannot name "${folder}". Rename it without backslashes or end spaces.`);
  }
  await writeKnot(place, plan);
}

async function rigOf(origin: unknown): Promise<RigPlace | undefined> {
  const rig = originSchema.parse(origin)?.rig;
  return rig === undefined ? askRig() : placeOf(path.resolve(rig));
}

async function offerKnot(message: string, { folder }: RigPlace, loom?: string): Promise<void> {
  const others = loom === undefined ? [INSTALL_SKILLS] : [];
  const choice = await vscode.window.showInformationMessage(message, 'New Knot...', ...others);
  if (choice === INSTALL_SKILLS) {
    await vscode.commands.executeCommand('quipu.rig.installSkills');
  } else if (choice) {
    await vscode.commands.executeCommand('quipu.rig.newKnot', { rig: folder, loom });
  }
}

/** The profile comes first, so that the rig is never seen with a knot that lacks it. */
async function writeKnot(place: RigPlace, plan: KnotPlan): Promise<void> {
  if (!profileRefs(place).includes(plan.profile)) {
    await write(profileFile(place, plan.profile));
  }
  await writeAndOpen(knotFile(place, plan));
}

/** With the prompt selected, to be typed over. */
async function writeAndOpen(created: NewFile): Promise<void> {
  await write(created);
  const document = await vscode.workspace.openTextDocument(vscode.Uri.file(created.file));
  const { range } = document.lineAt(created.text.trimEnd().split('\n').length - 1);
  await vscode.window.showTextDocument(document, { selection: range, preview: false });
}

async function write({ file, text }: NewFile): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  try {
    await writeFile(file, text, { flag: 'wx' });
  } catch (error) {
    throw codeOf(error) === 'EEXIST' ? new Error(`${file} exists, and is left as it is.`) : error;
  }
}
