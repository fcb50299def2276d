import path from 'node:path';
import type { Setting } from './agent-type';
import { homeOf, parseConfig, projectFolders, readConfig } from './config-files';
import { section } from './user-config';

const BUILT_IN_SERVER = 'github-mcp-server';

const PROJECT_SETTINGS = [
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
  '.claude/settings.json',
  '.claude/settings.local.json',
];

/** Nothing that Quipu can pass to Copilot outranks a repository's `disableAllHooks`. */
export function hookWarnings(setting: Setting): string[] {
  return filesOf(setting, [], PROJECT_SETTINGS)
    .filter((file) => readConfig(file).disableAllHooks === true)
    .map(
      (file) =>
        `"disableAllHooks" in ${file} can turn off Quipu's gate for GitHub Copilot. It then reads ` +
        'and searches files without asking, whatever your rules say. Remove the setting and ' +
        'restart the agent.',
    );
}

export function mcpServersOf(setting: Setting): string[] {
  const files = filesOf(setting, ['mcp-config.json'], ['.mcp.json', '.github/mcp.json']);
  const added = valuesOf('--additional-mcp-config', setting.args).map((value) =>
    value.startsWith('@')
      ? readConfig(path.resolve(setting.folder, value.slice(1)))
      : parseConfig(value),
  );
  const configs = [...files.map(readConfig), ...added];
  return [
    BUILT_IN_SERVER,
    ...configs.flatMap((config) => Object.keys(section(config, 'mcpServers'))),
  ];
}

export function filesOf({ folder, env }: Setting, ofUser: string[], ofProject: string[]): string[] {
  const home = env.COPILOT_HOME ?? path.join(homeOf(env), '.copilot');
  return [
    ...ofUser.map((name) => path.join(home, name)),
    ...projectFolders(folder).flatMap((place) => ofProject.map((name) => path.join(place, name))),
  ];
}

export function valuesOf(flag: string, args: string[]): string[] {
  return args.flatMap((arg, index) => {
    if (arg.startsWith(`${flag}=`)) {
      return [arg.slice(flag.length + 1)];
    }
    return args[index - 1] === flag ? [arg] : [];
  });
}
