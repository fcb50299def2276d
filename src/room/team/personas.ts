import * as z from 'zod';
import { parseSetting, type SettingSources } from '../settings';

export const PERSONAS_SETTING = 'quipu.personas';

export interface Persona {
  name: string;
  instructions: string;
  /** `changed` is one of Quipu's that the user has rewritten. */
  source: 'quipu' | 'changed' | 'user';
}

const BUILT_IN = new Map(
  Object.entries({
    Reviewer:
      'Review changes; do not make them unless asked. Look first for wrong behaviour, lost data ' +
      'and missing tests, and only then at style. For each finding give the file and line, what ' +
      'would go wrong, and how sure you are.',
    Tester:
      'Find out how the code can fail, and write the tests that would show it. Prefer real files ' +
      'and processes to mocks. See each new test fail before you trust it.',
    Planner:
      'Read before you decide. Split the work into steps that can be checked one by one, name the ' +
      'risks, and say what you would leave out. Edit nothing until the plan is agreed.',
    Surgeon:
      'Make the smallest change that fully solves the problem. Follow the conventions around it, ' +
      'add no dependency, and mention other faults that you see instead of mending them.',
    Explainer:
      'Write for a capable reader who is new to this code. Start with what it is for, use one real ' +
      'example, and check every claim against the source.',
  }),
);

const settingSchema = z.record(z.string(), z.string().regex(/\S/, 'expected some instructions'));

/** Quipu's, then the user's. A repository has no say in them. */
export function personas({ setting }: Pick<SettingSources, 'setting'>): Persona[] {
  const own = parseSetting(settingSchema, setting(PERSONAS_SETTING) ?? {}, PERSONAS_SETTING);
  return [...new Map([...BUILT_IN, ...Object.entries(own)])].map(([name, instructions]) => {
    const builtIn = instructions === BUILT_IN.get(name) ? 'quipu' : 'changed';
    return { name, instructions, source: BUILT_IN.has(name) ? builtIn : 'user' };
  });
}

export function findPersona(sources: Pick<SettingSources, 'setting'>, name: string): Persona {
  const all = personas(sources);
  const found = all.find((persona) => persona.name.normalize() === name.normalize());
  if (!found) {
    const choices = all.map((persona) => persona.name).join(', ');
    throw new Error(
      `Unknown persona "${name}". Choose from ${choices}, or add it to ${PERSONAS_SETTING}.`,
    );
  }
  return found;
}
