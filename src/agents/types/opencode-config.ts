import path from 'node:path';
import { homeOf, namesIn, projectFolders, readConfig } from './config-files';
import { section } from './user-config';

const CONFIG_FILES = ['opencode.json', 'opencode.jsonc'];
const AGENT_FOLDERS = ['agent', 'agents', 'mode', 'modes'];

/** The names in OpenCode's configuration, the user's and the repository's, with `inline` on top. */
export function configured(
  folder: string,
  env: NodeJS.ProcessEnv,
  inline: Record<string, unknown>,
): { agents: string[]; mcpServers: string[] } {
  const configs = [...configFiles(folder, env).map(readConfig), inline];
  const keysOf = (key: string): string[] =>
    configs.flatMap((config) => Object.keys(section(config, key)));

  const inMarkdown = within(ownFolders(folder, env), AGENT_FOLDERS).flatMap(markdownAgents);
  return {
    agents: [...keysOf('agent'), ...keysOf('mode'), ...inMarkdown],
    mcpServers: keysOf('mcp'),
  };
}

export function configFiles(folder: string, env: NodeJS.ProcessEnv): string[] {
  return [
    path.join(globalFolder(env), 'config.json'),
    ...within([...ownFolders(folder, env), ...projectFolders(folder)], CONFIG_FILES),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
  ];
}

function ownFolders(folder: string, env: NodeJS.ProcessEnv): string[] {
  return [
    globalFolder(env),
    ...[homeOf(env), ...projectFolders(folder)].map((place) => path.join(place, '.opencode')),
    ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : []),
  ];
}

function globalFolder(env: NodeJS.ProcessEnv): string {
  return path.join(env.XDG_CONFIG_HOME ?? path.join(homeOf(env), '.config'), 'opencode');
}

function within(folders: string[], names: string[]): string[] {
  return folders.flatMap((folder) => names.map((name) => path.join(folder, name)));
}

function markdownAgents(folder: string): string[] {
  return namesIn(folder, { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => name.slice(0, -'.md'.length).replaceAll(path.sep, '/'));
}
