import path from 'node:path';
import { isObject } from '../../json';
import type { Setting } from '../../types/agent-type';
import { readConfig } from '../../types/config-files';
import { geminiHome, settingsFiles } from '../../types/gemini-config';
import { section } from '../../types/user-config';
import { entriesOf, namesUnder, targetOf, turnOff, type Entry, type Target } from './entry';

export function geminiEntries(setting: Setting): Entry[] {
  const { folder, env } = setting;
  const files = settingsFiles(setting).map((place) => ({ place, config: readConfig(place) }));
  const entries = files.flatMap(({ place, config }) => {
    const isRepository = path.dirname(place) === path.join(folder, '.gemini');
    return entriesOf(section(config, 'mcpServers'), { place, isRepository }, read);
  });

  const rules = files.map(({ config }) => section(config, 'mcp'));
  const allowed = namesUnder('allowed', rules).map(idOf);
  const excluded = namesUnder('excluded', rules).map(idOf);
  const enablement = readConfig(path.join(geminiHome(env), 'mcp-server-enablement.json'));
  const isLeftOut = (name: string): boolean =>
    rules.some((rule) => 'allowed' in rule) && !allowed.includes(idOf(name));
  const isDisabled = (name: string): boolean =>
    excluded.includes(idOf(name)) || section(enablement, idOf(name)).enabled === false;
  return turnOff(turnOff(entries, 'unapproved', isLeftOut), 'disabled', isDisabled);
}

function read(entry: unknown): Target | undefined {
  return targetOf(isObject(entry) && entry.httpUrl ? { ...entry, url: entry.httpUrl } : entry);
}

function idOf(name: string): string {
  return name.trim().toLowerCase();
}
