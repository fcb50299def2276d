import path from 'node:path';
import type { Setting } from '../../types/agent-type';
import { claudeSettingsFiles } from '../../types/claude-config';
import { homeOf, projectFolders, readConfig } from '../../types/config-files';
import { section } from '../../types/user-config';
import { entriesOf, namesUnder, ownFile, repositoryFile, turnOff, type Entry } from './entry';

/** Over ACP, Claude Code takes every server of `.mcp.json` that has not been turned down. */
export function claudeEntries({ folder, env }: Setting): Entry[] {
  const places = projectFolders(folder);
  const userFile = path.join(env.CLAUDE_CONFIG_DIR ?? homeOf(env), '.claude.json');
  const user = readConfig(userFile);
  // A project is filed under the root of its repository, or under the folder if it is in none.
  const projects = [...new Set([folder, places.at(-1) ?? folder])].map((place) =>
    section(section(user, 'projects'), place.replaceAll(path.sep, '/')),
  );
  const settings = claudeSettingsFiles(folder, env).map(readConfig);

  const own = [user, ...projects].flatMap((config) =>
    entriesOf(section(config, 'mcpServers'), ownFile(userFile)),
  );
  const shared = places
    .map((place) => path.join(place, '.mcp.json'))
    .flatMap((file) => entriesOf(section(readConfig(file), 'mcpServers'), repositoryFile(file)));
  const refused = namesUnder('disabledMcpjsonServers', [...projects, ...settings]);
  const disabled = namesUnder('disabledMcpServers', projects);
  const all = [...own, ...turnOff(shared, 'unapproved', (name) => refused.includes(name))];
  return turnOff(all, 'disabled', (name) => disabled.includes(name));
}
