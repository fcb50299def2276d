import type { Trip } from './tripwire';

/** What a kill can interrupt, as told afterwards by what it has left. */
export const PHASES = [
  'append',
  'checkpoint',
  'sealing',
  'write-back',
  'quipu export',
  'opening',
] as const;

export type Phase = (typeof PHASES)[number];

/** When a kill comes. One of `trip`, `after` and `isExporting` decides. */
export interface Aim {
  trip?: Trip;
  /** From outside: a while after the victim has reported that many steps. */
  after?: { steps: number; delayMs: number };
  /**
   * With the first output of a `quipu export`, which is killed too. That starts after a whole round,
   * so however the other kills land, a run has a command, a merge and an orphan to check.
   */
  isExporting?: boolean;
  recordsPerVolume?: number;
}

type Random = () => number;

const MOMENTS = ['midway', 'beforeRename', 'afterRename'] as const;

/** In turn. The first of each kind is sure to hit, so that a short run covers every phase. */
export function aimOf(kill: number, random: Random): Aim {
  const below = (limit: number) => Math.floor(random() * limit);
  const recordsPerVolume = 10 + below(30);
  const trip = (files: RegExp, most: number, moments: readonly Trip['moment'][]): Trip => ({
    files: files.source,
    passes: below(most),
    moment: moments[Math.floor(kill / aims.length) % moments.length],
    share: random() * 0.99,
  });
  const anyMoment = () => ({
    recordsPerVolume,
    after: { steps: 2 + below(30), delayMs: below(20) },
  });
  const aims: (() => Aim)[] = [
    () => ({ recordsPerVolume, trip: trip(/journal$/, 20, ['written', 'midway']) }),
    () => ({ recordsPerVolume, trip: trip(/\.quipu-tmp$/, 2, MOMENTS) }),
    anyMoment,
    () => ({ trip: trip(/(sqlite|journal)\.draft$/, 3, MOMENTS) }),
    () => ({ recordsPerVolume, trip: trip(/volumes.*\.draft$/, 2, MOMENTS) }),
    () =>
      kill < aims.length
        ? { recordsPerVolume, trip: trip(/lease\.pid$/, 1, ['midway']) }
        : { recordsPerVolume, after: { steps: 1, delayMs: below(250) } },
    () => ({ recordsPerVolume, trip: trip(/(sqlite|journal|json)\.draft$/, 6, MOMENTS) }),
    () => ({ recordsPerVolume, isExporting: true }),
    anyMoment,
    anyMoment,
  ];
  return aims[kill % aims.length]();
}
