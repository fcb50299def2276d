import { realpathSync } from 'node:fs';
import path from 'node:path';
import { pathBelow } from '../../policy/path-below';
import type { Setting } from './agent-type';
import { readConfig } from './config-files';
import { geminiHome, machineSettingsFiles } from './gemini-config';
import { section } from './user-config';

/**
 * In a folder that it does not trust, Gemini CLI silently connects to no MCP server of any kind.
 * Trust also lets the repository's hooks run, so it is for the owner to give, and not for Quipu.
 */
export function whyGeminiLacksTools(setting: Setting): string | undefined {
  return isTrusted(setting)
    ? undefined
    : `Gemini CLI does not trust ${setting.folder}, so it cannot use Quipu's tools to reach ` +
        'other agents. Run gemini there once, trust the folder, and restart the agent.';
}

function isTrusted(setting: Setting): boolean {
  const { args, env } = setting;
  const given = args.includes('--skip-trust') ? 'true' : env.GEMINI_CLI_TRUST_WORKSPACE;
  if (env.GEMINI_RESTRICTED_MODE === 'true' || given === 'false') {
    return false;
  }
  return given === 'true' || !asksForTrust(setting) || isListed(setting);
}

function asksForTrust(setting: Setting): boolean {
  const values = machineSettingsFiles(setting).map(
    (file) => section(section(readConfig(file), 'security'), 'folderTrust').enabled,
  );
  return values.find((value) => value !== undefined) !== false;
}

/** Of the entries that cover the folder, the longest decides. */
function isListed({ folder, env }: Setting): boolean {
  const file =
    env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ?? path.join(geminiHome(env), 'trustedFolders.json');
  const [closest] = Object.entries(readConfig(file))
    .filter(([place, level]) => {
      const covered = level === 'TRUST_PARENT' ? path.dirname(place) : place;
      return pathBelow(realPath(covered), realPath(folder)) !== undefined;
    })
    .sort(([a], [b]) => b.length - a.length);
  return closest !== undefined && closest[1] !== 'DO_NOT_TRUST';
}

function realPath(place: string): string {
  try {
    return realpathSync.native(place);
  } catch {
    return place;
  }
}
