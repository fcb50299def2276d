import { attempt } from '../../common/attempt';
import type { RoomOptions } from '../client';

export const DISCORD_SETTING = 'quipu.discord';
export const DEFAULT_TOKEN_VARIABLE = 'QUIPU_DISCORD_TOKEN';

/**
 * Gives the environment for all that a room starts, which lacks every bot's token. A variable that
 * the setting has named once stays out, since it holds the token whatever the setting says later.
 */
export function withholdingTokens({
  env,
  setting,
}: Pick<RoomOptions, 'env' | 'setting'>): () => NodeJS.ProcessEnv {
  const withheld = new Set([DEFAULT_TOKEN_VARIABLE]);
  const learn = (): void => {
    variablesIn(attempt(() => setting(DISCORD_SETTING))).forEach((name) => withheld.add(name));
  };
  learn();
  return () => {
    learn();
    // Windows ignores the case of a name.
    const kept = Object.entries(env).filter(([name]) => !withheld.has(name.toUpperCase()));
    return Object.fromEntries(kept);
  };
}

/** At any depth, so that other folders' bots count, and those of a setting with a mistake in it. */
function variablesIn(value: unknown): string[] {
  const entries: [string, unknown][] = typeof value === 'object' ? Object.entries(value ?? {}) : [];
  return entries.flatMap(([key, inner]) =>
    key === 'tokenEnv' && typeof inner === 'string' ? [inner.toUpperCase()] : variablesIn(inner),
  );
}
