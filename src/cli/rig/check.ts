import { homedir } from 'node:os';
import path from 'node:path';
import { counted } from '../../common/counted';
import {
  knotsOf,
  type Knot,
  type Profile,
  type RigDefinition,
} from '../../knot/format/definitions';
import { byPlace } from '../../knot/format/cross-check';
import { chooseRig } from '../../knot/format/find-rigs';
import { unknownAgents } from '../../knot/format/unknown-agents';
import { shorten } from '../../ledger/call-name';
import { agentTypes } from '../../room/settings';
import type { Invocation } from '../command';
import { Settings } from '../settings';
import { exactLine } from '../../common/text';
import { describeProblem } from './problem';

export async function check(invocation: Invocation, name: string | undefined): Promise<void> {
  const { folder: root, flags, output } = invocation;
  const settings = new Settings(invocation);
  const folder = path.join(root, chooseRig(root, name));
  // Loaded on use, so that no other command pays for its libraries.
  const { readRig } = await import('../../knot/format/read-rig');
  const read = readRig({ root, folder, userHome: homedir() });
  // A malformed setting is told with its place, and not as a fault of each profile.
  settings.check(['quipu.agentServers'], () => agentTypes(settings));
  const problems = [...read.problems, ...unknownAgents(read.profiles, settings)];
  const rig = { ...read, problems: problems.sort(byPlace) };

  const lines = flags.has('json') ? [JSON.stringify(rig, null, 2)] : report(rig, root);
  lines.forEach((line) => output.line(line));
  const errors = problems.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) {
    throw new Error(`The rig "${rig.name}" has ${counted(errors.length, 'error')}.`);
  }
}

function report(rig: RigDefinition, root: string): string[] {
  const { name, looms, profiles, problems } = rig;
  const sizes = [
    counted(looms.length, 'loom'),
    counted(knotsOf(rig).length, 'knot'),
    counted(profiles.length, 'profile'),
  ];
  const contents = [
    `${name}: ${sizes.join(', ')}`,
    ...looms.flatMap(({ id, knots }) => [id, ...knots.map((knot) => describeKnot(knot, root))]),
    ...(profiles.length > 0 ? ['profiles', ...profiles.map(describeProfile)] : []),
  ];
  const findings = problems.map((problem) => describeProblem(problem, root));
  return [...contents.map(exactLine), '', ...(findings.length > 0 ? findings : ['No problems.'])];
}

function describeKnot(knot: Knot, root: string): string {
  const { id, event, strandFolder, profile, isVersioned } = knot;
  const source = event
    ? `waits for ${event.id} from ${event.producer}`
    : `watches ${shorten(strandFolder, root)}`;
  return `  ${id}: ${source}; profile ${profile}${isVersioned ? '' : '; no commits'}`;
}

function describeProfile({ ref, agent, model, thinkingLevel, tools, timeout }: Profile): string {
  const facts = [
    agent === undefined ? 'the default agent' : `agent ${agent}`,
    model && `model ${model}`,
    thinkingLevel && `thinking ${thinkingLevel}`,
    tools.length > 0 ? `tools ${tools.join(', ')}` : 'the room’s rules',
    timeout && `timeout ${timeout} s`,
  ];
  return `  ${ref}: ${facts.filter(Boolean).join('; ')}`;
}
