import path from 'node:path';
import { isObject } from '../../json';
import type { Setting } from '../../types/agent-type';
import { homeOf, parseConfig, projectFolders, readConfig } from '../../types/config-files';
import { configFiles } from '../../types/opencode-config';
import { section } from '../../types/user-config';
import { entriesOf, ownFile, targetOf, turnOff, type Entry, type Target } from './entry';

const INLINE = 'OPENCODE_CONFIG_CONTENT';

export function opencodeEntries({ folder, env }: Setting): Entry[] {
  const ofProject = projectFolders(folder)
    .filter((place) => place !== homeOf(env))
    .flatMap((place) => [place, path.join(place, '.opencode')]);
  const layers = [
    ...configFiles(folder, env).map((place) => ({
      source: { place, isRepository: ofProject.includes(path.dirname(place)) },
      servers: section(readConfig(place), 'mcp'),
    })),
    { source: ownFile(INLINE), servers: section(parseConfig(env[INLINE] ?? ''), 'mcp') },
  ];

  const entries = layers.flatMap(({ source, servers }) =>
    entriesOf(servers, source, read).filter(({ name }) => !isSwitch(section(servers, name))),
  );
  const isDisabled = (name: string): boolean =>
    layers
      .map(({ servers }) => section(servers, name).enabled)
      .findLast((enabled) => enabled !== undefined) === false;
  return turnOff(entries, 'disabled', isDisabled);
}

/** An entry may do no more than turn the server of another file on or off. */
function isSwitch(entry: Record<string, unknown>): boolean {
  return Object.keys(entry).join() === 'enabled';
}

function read(entry: unknown): Target | undefined {
  if (!isObject(entry) || entry.type !== 'local') {
    return targetOf(entry);
  }
  const [command, ...args] = Array.isArray(entry.command) ? (entry.command as unknown[]) : [];
  return targetOf({ command, args, env: entry.environment, cwd: entry.cwd });
}
