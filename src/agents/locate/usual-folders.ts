import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { homeOf, variable } from './search-path';

/** A first segment of `~` or `$NAME` comes from the environment, and `*` is each Node version. */
const UNIX = [
  '$NVM_DIR/versions/node/*/bin',
  '~/.nvm/versions/node/*/bin',
  '~/.config/nvm/versions/node/*/bin',
  '$FNM_DIR/node-versions/*/installation/bin',
  '~/.local/share/fnm/node-versions/*/installation/bin',
  '~/.fnm/node-versions/*/installation/bin',
  '$VOLTA_HOME/bin',
  '~/.volta/bin',
  '~/.asdf/installs/nodejs/*/bin',
  '~/.local/share/mise/installs/node/*/bin',
  '~/.nodenv/versions/*/bin',
  '$N_PREFIX/bin',
  '$PNPM_HOME',
  '~/.bun/bin',
  '~/.npm-global/bin',
  '~/.opencode/bin',
  '~/.local/bin',
];

const MACOS = [
  ...UNIX,
  '~/Library/Application Support/fnm/node-versions/*/installation/bin',
  '/opt/homebrew/bin',
  '/usr/local/bin',
];

const WINDOWS = [
  '$APPDATA/npm',
  '$NVM_SYMLINK',
  '$NVM_HOME/*',
  '$APPDATA/fnm/node-versions/*/installation',
  '$LOCALAPPDATA/Volta/bin',
  '$PNPM_HOME',
  '$ProgramFiles/nodejs',
  '~/scoop/shims',
  '~/.bun/bin',
  '~/.local/bin',
];

const PATTERNS: Partial<Record<NodeJS.Platform, string[]>> = { darwin: MACOS, win32: WINDOWS };

/** Where version managers and installers put programs, with the newest Node first. */
export async function usualFolders(env: NodeJS.ProcessEnv): Promise<string[]> {
  const patterns = PATTERNS[process.platform] ?? UNIX;
  const folders = await Promise.all(patterns.map((pattern) => expand(pattern, env)));
  return folders.flat();
}

async function expand(pattern: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const [first = '', ...segments] = pattern.split('/');
  const base = baseOf(first, env);
  if (base === undefined || !path.isAbsolute(base)) {
    return [];
  }
  const star = segments.indexOf('*');
  if (star === -1) {
    return [path.join(base, ...segments)];
  }
  const parent = path.join(base, ...segments.slice(0, star));
  const versions = await readdir(parent).catch((): string[] => []);
  return versions
    .sort((one, other) => other.localeCompare(one, 'en', { numeric: true }))
    .map((version) => path.join(parent, version, ...segments.slice(star + 1)));
}

function baseOf(segment: string, env: NodeJS.ProcessEnv): string | undefined {
  if (segment === '') {
    return '/';
  }
  return segment === '~' ? homeOf(env) : variable(env, segment.slice(1));
}
