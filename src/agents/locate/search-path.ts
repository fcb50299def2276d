import path from 'node:path';

const WINDOWS = process.platform === 'win32';

/** Reads a variable. Windows ignores case, but a copy of `process.env` no longer does. */
export function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const key = Object.keys(env).findLast((each) => isNamed(each, name));
  return key === undefined ? undefined : env[key];
}

export function homeOf(env: NodeJS.ProcessEnv): string | undefined {
  return variable(env, WINDOWS ? 'USERPROFILE' : 'HOME');
}

/** A PATH's folders, without the relative ones, which would let a workspace supply programs. */
export function foldersOf(searchPath: string | undefined): string[] {
  return (searchPath ?? '')
    .split(path.delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => path.isAbsolute(folder));
}

/** A copy of `env` whose one PATH, however it was spelled, is `folders`. */
export function withSearchPath(env: NodeJS.ProcessEnv, folders: string[]): NodeJS.ProcessEnv {
  const rest = Object.entries(env).filter(([key]) => !isNamed(key, 'PATH'));
  return {
    ...Object.fromEntries(rest),
    PATH: [...new Set(folders)].join(path.delimiter),
    // Else a `.cmd` shim would look for `node` in the workspace first.
    ...(WINDOWS && { NoDefaultCurrentDirectoryInExePath: '1' }),
  };
}

function isNamed(key: string, name: string): boolean {
  return WINDOWS ? key.toUpperCase() === name.toUpperCase() : key === name;
}
