import path from 'node:path';
import type { Setting } from '../../types/agent-type';
import { parseConfig, readConfig } from '../../types/config-files';
import { filesOf, valuesOf } from '../../types/copilot-config';
import { section } from '../../types/user-config';
import { entriesOf, namesUnder, ownFile, repositoryFile, turnOff, type Entry } from './entry';

const ADDED = '--additional-mcp-config';

export function copilotEntries(setting: Setting): Entry[] {
  const added = valuesOf(ADDED, setting.args);
  const addedFiles = added.filter((value) => value.startsWith('@'));
  const files = [
    ...filesOf(setting, ['mcp-config.json'], []).map(ownFile),
    ...filesOf(setting, [], ['.mcp.json', '.github/mcp.json']).map(repositoryFile),
    // The user named the file, but what it holds may still be the repository's.
    ...addedFiles.map((value) => repositoryFile(path.resolve(setting.folder, value.slice(1)))),
  ];
  const entries = [
    ...files.map((source) => ({ source, config: readConfig(source.place) })),
    ...added
      .filter((value) => !addedFiles.includes(value))
      .map((value) => ({ source: ownFile(ADDED), config: parseConfig(value) })),
  ].flatMap(({ source, config }) => entriesOf(section(config, 'mcpServers'), source));

  const settings = filesOf(
    setting,
    ['config.json', 'settings.json'],
    ['.github/copilot/settings.json', '.github/copilot/settings.local.json'],
  );
  const disabled = [
    ...namesUnder('disabledMcpServers', settings.map(readConfig)),
    ...valuesOf('--disable-mcp-server', setting.args),
  ];
  return turnOff(entries, 'disabled', (name) => disabled.includes(name));
}
