import type * as vscode from 'vscode';
import { isNamed, type Persona } from '../../room/team/personas';
import { confirm } from '../confirm';
import { askForName, previewOf, problemActions, showMenu } from '../libraries/menus';
import { editText } from '../libraries/setting-files';
import { pickText } from '../pick-text';
import { agentsIn } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import { erasePersona, personaNamed, readPersonas, writePersona } from './library';
import { PERSONA_TEXTS } from './texts';

const SOURCES: Record<Persona['source'], string> = {
  quipu: 'Quipu’s',
  changed: 'Quipu’s, changed by you',
  user: 'Yours',
};

export async function managePersonas(rooms: Rooms): Promise<void> {
  await rooms.opened();
  const { personas, problems } = readPersonas();
  await showMenu('Personas', 'Choose a persona to edit, duplicate or delete', [
    { label: '$(add) New Persona…', alwaysShow: true, run: add },
    ...personas.map((persona) => ({
      ...describe(rooms, persona),
      run: () => manage(rooms, persona),
    })),
    ...problemActions(problems),
  ]);
}

function describe(rooms: Rooms, persona: Persona): vscode.QuickPickItem {
  const users = usersOf(rooms, persona);
  return {
    label: pickText(persona.name),
    description: SOURCES[persona.source] + (users && ` · used by ${pickText(users)}`),
    detail: previewOf(persona.instructions),
  };
}

function manage(rooms: Rooms, persona: Persona): Promise<void> {
  const removals = {
    quipu: [],
    changed: [{ label: '$(discard) Restore Quipu’s Text…', run: () => restore(persona) }],
    user: [{ label: '$(trash) Delete…', run: () => remove(rooms, persona) }],
  };
  return showMenu(persona.name, 'Choose what to do with this persona', [
    { label: '$(edit) Edit Instructions', run: () => edit(persona.name) },
    { label: '$(copy) Duplicate…', run: () => duplicate(persona) },
    ...removals[persona.source],
  ]);
}

/** The persona joins the list when its instructions are first saved. */
async function add(): Promise<void> {
  const name = await askForFreeName('New Persona', '');
  if (name) {
    await edit(name);
  }
}

async function duplicate(persona: Persona): Promise<void> {
  const name = await askForFreeName('Duplicate Persona', `${persona.name} copy`);
  if (name) {
    await writePersona(name, persona.instructions);
    await edit(name);
  }
}

async function restore({ name }: Persona): Promise<void> {
  if (await confirm(`Restore the persona “${name}”?`, 'Restore', 'Your changes to it are lost.')) {
    await erasePersona(name);
  }
}

async function remove(rooms: Rooms, persona: Persona): Promise<void> {
  const { name } = persona;
  const users = usersOf(rooms, persona);
  if (users) {
    throw new Error(`The persona “${name}” cannot be deleted while it is used by ${users}.`);
  }
  const detail = 'An agent in another workspace that has it will need another before it can start.';
  if (await confirm(`Delete the persona “${name}”?`, 'Delete', detail)) {
    await erasePersona(name);
  }
}

function edit(name: string): Promise<void> {
  return editText(PERSONA_TEXTS, { name });
}

function askForFreeName(title: string, value: string): Promise<string | undefined> {
  return askForName('persona', { title, value }, (name) => personaNamed(name) !== undefined);
}

/** The names of this window's agents that have the persona. Empty if none has. */
function usersOf(rooms: Rooms, persona: Persona): string {
  const users = agentsIn(rooms.all).filter(({ agent }) => isNamed(persona, agent.persona));
  return new Intl.ListFormat('en').format(users.map(({ agent }) => agent.name));
}
