import {
  isNamed,
  NOT_AN_OBJECT,
  parsePersonas,
  personaEntriesSchema,
  PERSONAS_SETTING,
  type Persona,
} from '../../room/team/personas';
import { readUserSetting, rewriteUserSetting } from '../libraries/user-setting';

export function readPersonas(): ReturnType<typeof parsePersonas> {
  return parsePersonas(readUserSetting(PERSONAS_SETTING));
}

export function personaNamed(name: string): Persona | undefined {
  return readPersonas().personas.find((persona) => isNamed(persona, name));
}

export function writePersona(name: string, instructions: string): Promise<void> {
  return rewrite((entries) => ({ ...entries, [name]: instructions }));
}

/** One of Quipu's is then as Quipu wrote it. */
export function erasePersona(name: string): Promise<void> {
  return rewrite((entries) =>
    Object.fromEntries(Object.entries(entries).filter(([key]) => key !== name)),
  );
}

function rewrite(change: (entries: Record<string, unknown>) => unknown): Promise<void> {
  return rewriteUserSetting(PERSONAS_SETTING, (value) => {
    const entries = personaEntriesSchema.safeParse(value ?? {}).data;
    if (!entries) {
      throw new Error(NOT_AN_OBJECT);
    }
    return change(entries);
  });
}
