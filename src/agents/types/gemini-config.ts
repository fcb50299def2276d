import path from 'node:path';
import type { Setting } from './agent-type';
import { homeOf, namesIn, readConfig } from './config-files';
import { section } from './user-config';

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};
const SYSTEM = SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli';

export function geminiWarnings(setting: Setting, system = SYSTEM): string[] {
  const trust = settingsFiles(setting, system).flatMap(trustWarnings);
  return [...policyWarnings(path.join(system, 'policies')), ...trust];
}

export function geminiServers(setting: Setting): string[] {
  return settingsFiles(setting, SYSTEM).flatMap((file) => Object.keys(serversIn(file)));
}

export function geminiHome(env: NodeJS.ProcessEnv): string {
  return path.join(env.GEMINI_CLI_HOME ?? homeOf(env), '.gemini');
}

/** The system's, which outranks the user's, and then the user's. */
export function machineSettingsFiles({ env }: Setting, system = SYSTEM): string[] {
  return [
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? path.join(system, 'settings.json'),
    path.join(geminiHome(env), 'settings.json'),
  ];
}

function serversIn(file: string): Record<string, unknown> {
  return section(readConfig(file), 'mcpServers');
}

export function settingsFiles(setting: Setting, system = SYSTEM): string[] {
  const ofProject = path.join(setting.folder, '.gemini', 'settings.json');
  return [...machineSettingsFiles(setting, system), ofProject];
}

function policyWarnings(policies: string): string[] {
  if (!namesIn(policies).some((name) => name.endsWith('.toml'))) {
    return [];
  }
  return [
    `Gemini CLI ignores Quipu's gate because this machine has policies in ${policies}. It can ` +
      'read files and run commands that it thinks safe without asking, whatever your rules say.',
  ];
}

/** A server's `trust` outranks every policy. */
function trustWarnings(file: string): string[] {
  const servers = serversIn(file);
  return Object.keys(servers)
    .filter((name) => section(servers, name).trust)
    .map(
      (name) =>
        `The MCP server "${name}" has "trust" in ${file}, so Gemini CLI can call its tools ` +
        'without asking, whatever your rules say. Remove the setting and restart the agent.',
    );
}
