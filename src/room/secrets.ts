import type { RoomOptions } from './client';
import { tokenVariables } from './discord/tokens';
import { URL_VARIABLE } from './sharing/setting-names';

/**
 * Gives the environment for all that a room starts, which lacks the database's URL and every bot's
 * token. A variable that the settings have named once stays out, whatever they say later.
 */
export function withholdingSecrets({
  env,
  setting,
}: Pick<RoomOptions, 'env' | 'setting'>): () => NodeJS.ProcessEnv {
  const withheld = new Set([URL_VARIABLE]);
  const learn = (): void => tokenVariables(setting).forEach((name) => withheld.add(name));
  learn();
  return () => {
    learn();
    // Windows ignores the case of a name.
    const kept = Object.entries(env).filter(([name]) => !withheld.has(name.toUpperCase()));
    return Object.fromEntries(kept);
  };
}
