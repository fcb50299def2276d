import path from 'node:path';
import which from 'which';
import { loginShellFolders } from './login-shell';
import { foldersOf, homeOf, variable, withSearchPath } from './search-path';
import { usualFolders } from './usual-folders';

export interface FindOptions {
  env: NodeJS.ProcessEnv;
  /** Folders to search before any other. */
  preferred?: string[];
  signal: AbortSignal;
}

export interface FoundProgram {
  path: string;
  /** The given environment, with the PATH to launch the program with. */
  env: NodeJS.ProcessEnv;
}

/**
 * Looks on the inherited PATH, then on the login shell's, then where version managers install.
 * `name` may be an absolute path or start with `~/`. Nothing is found relative to a current folder.
 */
export async function findProgram(
  name: string,
  { env, preferred = [], signal }: FindOptions,
): Promise<FoundProgram | undefined> {
  signal.throwIfAborted();
  const wanted = expandHome(name, env);
  let searchPath = foldersOf(variable(env, 'PATH'));
  let usual: string[] = [];
  let program = await firstIn([...preferred, ...searchPath], wanted, env);

  // Most agents are Node scripts, so finding the program is not enough without a Node to run it.
  if (!program || !(await firstIn([path.dirname(program), ...searchPath], 'node', env))) {
    searchPath = [...searchPath, ...(await loginShellFolders(env, signal))];
    usual = await usualFolders(env);
    program ??= await firstIn([...searchPath, ...usual], wanted, env);
  }
  if (!program) {
    return undefined;
  }
  const folders = await withNode(searchPath, [path.dirname(program), ...searchPath, ...usual], env);
  return { path: program, env: withSearchPath(env, folders) };
}

/** Makes `#!/usr/bin/env node` find the first Node among `candidates`, reordering only if needed. */
async function withNode(
  searchPath: string[],
  candidates: string[],
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const best = await firstIn(candidates, 'node', env);
  const current = await firstIn(searchPath, 'node', env);
  return best && best !== current ? [path.dirname(best), ...searchPath] : searchPath;
}

async function firstIn(
  folders: string[],
  name: string,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  for (const candidate of candidatesFor(name, folders)) {
    // Given a whole path, `which` only tries Windows' extensions, and not the current folder.
    const found = await which(candidate, { nothrow: true, pathExt: variable(env, 'PATHEXT') });
    if (found) {
      return found;
    }
  }
  return undefined;
}

function candidatesFor(name: string, folders: string[]): string[] {
  if (path.isAbsolute(name)) {
    return [name];
  }
  return path.basename(name) === name ? folders.map((folder) => path.join(folder, name)) : [];
}

function expandHome(name: string, env: NodeJS.ProcessEnv): string {
  const home = homeOf(env);
  return home && /^~[/\\]/.test(name) ? path.join(home, name.slice(2)) : name;
}
