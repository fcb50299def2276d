export interface Figure {
  name: string;
  samples: number[];
  unit?: string;
  /** Absent for a figure that is only there to compare with. */
  limit?: number;
}

const NAME_WIDTH = 62;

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
  const [least, most] = [Math.min(...samples), Math.max(...samples)].map(Math.round);
  const outcome = holds(figure) ? 'holds' : 'MISSES';
  return [
    name.padEnd(NAME_WIDTH),
    `${Math.round(median(samples))} ${unit}`.padStart(10),
    `(${least} to ${most})`.padEnd(16),
    limit === undefined ? '' : `${outcome} ${Math.round(limit)} ${unit}`,
  ].join('  ');
}
