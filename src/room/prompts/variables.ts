import path from 'node:path';

/** Each variable, and what it stands for. */
export const VARIABLES = {
  'agent.name': "The agent's name",
  'agent.id': "The agent's id",
  'agent.type': "The agent's type",
  folder: "The folder's absolute path",
  'folder.name': "The last part of the folder's path",
  workspace: 'The name of the workspace folder',
  branch: "The folder's current branch",
  date: "Today's date, as YYYY-MM-DD",
  clipboard: 'The text on the clipboard when you choose the prompt',
};

export type Variable = keyof typeof VARIABLES;
/** Only those that a prompt uses are called: reading the clipboard can ask for permission. */
export type Readers = Record<Variable, () => string | PromiseLike<string>>;

export interface Reference {
  name: string;
  start: number;
  end: number;
}

const REFERENCE = /(\\?)\{\{([^{}\n]*)\}\}/g;

/**
 * Fills in the variables in one pass, so that no value is expanded in its turn. An unknown name
 * stays as typed.
 */
export async function expand(text: string, readers: Readers): Promise<string> {
  const names = referencesIn(text).map(({ name }) => name);
  // All are read at once, so that a slow one cannot delay the clipboard.
  const readings = [...new Set(names.filter(isVariable))].map(
    async (name) => [name, await readers[name]()] as const,
  );
  const values = new Map<string, string>(await Promise.all(readings));
  return text.replace(REFERENCE, (whole, backslash: string, name: string) =>
    backslash ? whole.slice(1) : (values.get(name.trim()) ?? whole),
  );
}

/** All but the clipboard, which only an editor has. */
export function readersFor(
  agent: { id: string; name: string; type: string; folder: string },
  roomFolder: string,
  env: NodeJS.ProcessEnv,
): Omit<Readers, 'clipboard'> {
  return {
    'agent.name': () => agent.name,
    'agent.id': () => agent.id,
    'agent.type': () => agent.type,
    folder: () => agent.folder,
    'folder.name': () => path.basename(agent.folder),
    workspace: () => path.basename(roomFolder),
    async branch() {
      const { currentBranch } = await import('../branch');
      return currentBranch(agent.folder, env);
    },
    date: () => calendarDate(new Date()),
  };
}

export function usesVariable(text: string, variable: Variable): boolean {
  return referencesIn(text).some(({ name }) => name === variable);
}

export function unknownVariablesIn(text: string): Reference[] {
  return referencesIn(text).filter(({ name }) => !isVariable(name));
}

/** In the user's own time zone. */
export function calendarDate(date: Date): string {
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()]
    .map((part) => String(part).padStart(2, '0'))
    .join('-');
}

function referencesIn(text: string): Reference[] {
  return [...text.matchAll(REFERENCE)].flatMap(({ 0: whole, 1: backslash, 2: name = '', index }) =>
    backslash ? [] : [{ name: name.trim(), start: index, end: index + whole.length }],
  );
}

function isVariable(name: string): name is Variable {
  return Object.hasOwn(VARIABLES, name);
}
