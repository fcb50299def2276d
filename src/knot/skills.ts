import { readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { codeOf } from '../common/errors';
import { foldersIn } from './format/find-rigs';
import { writeWhole } from './output/write';

const FILE = 'SKILL.md';

/** One of Quipu's skills, for one folder in which agents look. */
export interface SkillCopy {
  name: string;
  file: string;
  text: string;
  state: 'absent' | 'same' | 'different';
}

/** Claude Code reads only its own folder, and the other agents share one. */
export function projectSkillFolders(root: string): string[] {
  return [path.join(root, '.agents', 'skills'), path.join(root, '.claude', 'skills')];
}

export function userSkillFolders(env: NodeJS.ProcessEnv): string[] {
  const claude = env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude');
  return [path.join(os.homedir(), '.agents', 'skills'), path.join(claude, 'skills')];
}

/** `source` is the folder of skills that comes with Quipu. */
export function compareSkills(source: string, folders: string[]): SkillCopy[] {
  const names = foldersIn(source);
  if (names.length === 0) {
    throw new Error(`This installation of Quipu lacks its skills, which belong in ${source}.`);
  }
  return names.flatMap((name) => {
    const text = readText(path.join(source, name, FILE)) ?? '';
    return folders.map((folder) => {
      const file = path.join(folder, name, FILE);
      return { name, file, text, state: stateOf(readText(file), text) };
    });
  });
}

/** The names of the skills of which the user has a version of their own. */
export function differingSkills(copies: SkillCopy[]): string[] {
  return namesOf(copies.filter(({ state }) => state === 'different'));
}

/** Answers with the names of those that it has written. Without `replaces`, those that differ stay. */
export function writeSkills(copies: SkillCopy[], { replaces }: { replaces: boolean }): string[] {
  const due = copies.filter(
    ({ state }) => state === 'absent' || (state === 'different' && replaces),
  );
  due.forEach(({ file, text }) => writeWhole(file, text));
  return namesOf(due);
}

function namesOf(copies: SkillCopy[]): string[] {
  return [...new Set(copies.map(({ name }) => name))];
}

function stateOf(present: string | undefined, text: string): SkillCopy['state'] {
  if (present === undefined) {
    return 'absent';
  }
  return present === text ? 'same' : 'different';
}

/** Git may have changed the line endings. */
function readText(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') {
      return undefined;
    }
    throw error;
  }
}
