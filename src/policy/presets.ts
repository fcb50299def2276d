import type { Verdict } from './finding';

/** What a preset tells apart. A read-only command counts by the files that it reads. */
export type Action = 'readInside' | 'readOutside' | 'editInside' | 'other';

/** From the strictest to the loosest. */
export const PRESETS = {
  strict: { readInside: 'allow', readOutside: 'ask', editInside: 'deny', other: 'deny' },
  ask: { readInside: 'allow', readOutside: 'ask', editInside: 'ask', other: 'ask' },
  edits: { readInside: 'allow', readOutside: 'ask', editInside: 'allow', other: 'ask' },
  bypass: { readInside: 'allow', readOutside: 'allow', editInside: 'allow', other: 'allow' },
} satisfies Record<string, Record<Action, Verdict>>;

export type Preset = keyof typeof PRESETS;

export const PRESET_NAMES = Object.keys(PRESETS) as Preset[];

export function stricterPreset(one: Preset, other: Preset): Preset {
  return PRESET_NAMES.indexOf(other) < PRESET_NAMES.indexOf(one) ? other : one;
}
