import * as z from 'zod';
import type { SettingSources } from '../settings';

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

export const NOT_AN_OBJECT = `The setting ${PERSONAS_SETTING} must be an object, written between { and }.`;

export const personaEntriesSchema = z.record(z.string(), z.unknown());

/** Quipu's, then the user's. Read entry by entry, so that one mistake stops no other agent. */
export function parsePersonas(setting: unknown): { personas: Persona[]; problems: string[] } {
  const entries = personaEntriesSchema.safeParse(setting ?? {}).data;
  const problems = entries ? [] : [NOT_AN_OBJECT];
  const all = new Map(BUILT_IN);
  for (const [name, instructions] of Object.entries(entries ?? {})) {
    if (name.trim() === '') {
      problems.push(`A persona in ${PERSONAS_SETTING} has a blank name.`);
    } else if (typeof instructions === 'string' && instructions.trim() !== '') {
      all.set(name, instructions);
    } else {
      problems.push(`The persona "${name}" in ${PERSONAS_SETTING} needs some text as its value.`);
    }
  }
  const personas = [...all].map(([name, instructions]): Persona => {
    const builtIn = instructions === BUILT_IN.get(name) ? 'quipu' : 'changed';
    return { name, instructions, source: BUILT_IN.has(name) ? builtIn : 'user' };
  });
  return { personas, problems };
}

export function isNamed(persona: Persona, name: string | undefined): boolean {
  return persona.name.normalize() === name?.normalize();
}

/** A repository has no say in personas. */
export function findPersona({ setting }: Pick<SettingSources, 'setting'>, name: string): Persona {
  const { personas, problems } = parsePersonas(setting(PERSONAS_SETTING));
  const found = personas.find((persona) => isNamed(persona, name));
  if (!found) {
    const choices = personas.map((persona) => persona.name).join(', ');
    const advice = `Choose from ${choices}, or add it to ${PERSONAS_SETTING}.`;
    throw new Error([`Unknown persona "${name}".`, advice, ...problems].join(' '));
  }
  return found;
}
