import path from 'node:path';
import * as vscode from 'vscode';
import { produces } from '../../knot/format/cross-check';
import { knotsOf, type RigPlace } from '../../knot/format/definitions';
import { DEFAULT_RIG, filesIn } from '../../knot/format/find-rigs';
import { parseKnot } from '../../knot/format/knot';
import { readRig } from '../../knot/format/read-rig';
import { inertText } from '../notification-text';
import { pickOne } from '../pick-one';
import { faultOfName, fullName, type Part } from './names';
import { pickRoot } from './pick';
import { placeOf, rigsIn } from './places';
import { DEFAULT_PROFILE, knotFile, type KnotPlan } from './templates';
import { profileRefs } from './values';

const DEFAULT_LOOM = 'main-loom';

const PURPOSES: Record<Part, string> = {
  rig: 'A folder for looms and profiles, named "rig" or ending in "-rig".',
  loom: 'A folder for knots that share a purpose. Its name gets the ending "-loom".',
  knot: 'A task that runs for each file that changes. Name it for what it does.',
  profile: 'The agent, the tools and the instructions that knots share.',
};

/** One of the project's rigs. If it has none, where its first would be. */
export async function askRig(root?: string): Promise<RigPlace | undefined> {
  const project = root ?? (await pickRoot());
  if (project === undefined) {
    return undefined;
  }
  const rigs = rigsIn(project);
  return rigs.length === 0
    ? placeOf(path.join(project, DEFAULT_RIG))
    : pickOne(rigs, 'In which rig?', ({ folder }) => [path.basename(folder)]);
}

export async function askName(
  part: Part,
  taken: string[],
  suggestion = '',
): Promise<string | undefined> {
  const faultOf = (typed: string): string | undefined =>
    faultOfName(part, fullName(part, typed), taken);
  const typed = await vscode.window.showInputBox({
    title: `Name of the new ${part}`,
    prompt: PURPOSES[part],
    value: faultOf(suggestion) === undefined ? suggestion : '',
    ignoreFocusOut: true,
    validateInput: faultOf,
  });
  return typed === undefined ? undefined : fullName(part, typed);
}

/** Asks for what is not known. The loom and the profile of the answer may not exist yet. */
export async function askKnot(
  place: RigPlace,
  known: Partial<Pick<KnotPlan, 'loom' | 'strandDir'>>,
  suggestion?: string,
): Promise<KnotPlan | undefined> {
  const { looms } = readRig(place);
  const ids = looms.map(({ id }) => id);
  const loom =
    ids.find((id) => id === known.loom) ?? (await pickOr(DEFAULT_LOOM, ids, 'In which loom?'));
  if (loom === undefined) {
    return undefined;
  }
  const taken = [
    ...filesIn(path.join(place.folder, loom)).map((file) => fullName('knot', file)),
    ...(looms.find(({ id }) => id === loom)?.knots.map(({ id }) => id) ?? []),
  ];
  const name = await askName('knot', taken, suggestion);
  if (name === undefined) {
    return undefined;
  }
  const profile = await pickOr(DEFAULT_PROFILE, profileRefs(place), 'Which profile runs it?');
  if (profile === undefined) {
    return undefined;
  }
  const strandDir = known.strandDir ?? (await askStrandDir(place, { loom, name, profile }));
  return strandDir === undefined ? undefined : { loom, name, profile, strandDir };
}

async function askStrandDir(
  place: RigPlace,
  plan: Omit<KnotPlan, 'strandDir'>,
): Promise<string | undefined> {
  const knots = knotsOf(readRig(place));
  const typed = await vscode.window.showInputBox({
    title: `What ${plan.name} watches`,
    prompt: 'A folder, from the root of the project, or event:<producer>:<EventId>.',
    ignoreFocusOut: true,
    validateInput(strandDir) {
      const { file, text } = knotFile(place, { ...plan, strandDir });
      const { value: knot, problems } = parseKnot(file, text, place);
      if (knot?.event && ![knot, ...knots].some((each) => produces(each, knot))) {
        return inertText(`No knot or loom is named "${knot.event.producer}".`);
      }
      return problems[0] && inertText(problems[0].message);
    },
  });
  return typed?.trim();
}

function pickOr(first: string, names: string[], question: string): Promise<string | undefined> {
  return pickOne(names.length > 0 ? names : [first], question);
}
