import { attempt } from '../../common/attempt';
import type { RoomOptions } from '../client';

export const DISCORD_SETTING = 'quipu.discord';
export const DEFAULT_TOKEN_VARIABLE = 'QUIPU_DISCORD_TOKEN';

/** The variables that may hold a bot's token, in upper case. */
export function tokenVariables(setting: RoomOptions['setting']): string[] {
  return [DEFAULT_TOKEN_VARIABLE, ...variablesIn(attempt(() => setting(DISCORD_SETTING)))];
}

/** At any depth, so that other folders' bots count, and those of a setting with a mistake in it. */
function variablesIn(value: unknown): string[] {
  const entries: [string, unknown][] = typeof value === 'object' ? Object.entries(value ?? {}) : [];
  return entries.flatMap(([key, inner]) =>
    key === 'tokenEnv' && typeof inner === 'string' ? [inner.toUpperCase()] : variablesIn(inner),
  );
}
