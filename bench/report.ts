export interface Figure {
  name: string;
  samples: number[];
  unit?: string;
  /** Absent for a figure that is only there to compare with. */
  limit?: number;
}

const NAME_WIDTH = 62;
/** With fewer, a percentile is just the largest. */
const MANY_SAMPLES = 20;

export async function repeat<Sample>(
  runs: number,
  measure: () => Promise<Sample>,
): Promise<Sample[]> {
  const samples: Sample[] = [];
  while (samples.length < runs) {
    samples.push(await measure());
  }
  return samples;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function holds({ samples, limit }: Figure): boolean {
  return limit === undefined || median(samples) <= limit;
}

export function describe(figure: Figure): string {
  const { name, samples, unit = 'ms', limit } = figure;
  const outcome = holds(figure) ? 'holds' : 'MISSES';
  return [
    name.padEnd(NAME_WIDTH),
    `${Math.round(median(samples))} ${unit}`.padStart(10),
    `(${spreadOf(samples)})`.padEnd(16),
    limit === undefined ? '' : `${outcome} ${Math.round(limit)} ${unit}`,
  ].join('  ');
}

function spreadOf(samples: number[]): string {
  const sorted = samples.map(Math.round).sort((a, b) => a - b);
  return samples.length < MANY_SAMPLES
    ? `${sorted[0]} to ${sorted.at(-1)}`
    : `90% under ${sorted[Math.ceil(samples.length * 0.9) - 1]}`;
}
