import fc from 'fast-check';

const SEED = Number(process.env.QUIPU_MERGE_SEED ?? 20261229);
const FACTOR = Number(process.env.QUIPU_MERGE_FACTOR ?? 1);

/** Checks a property. The variables above give it another seed, or that many times the runs. */
export function check<Values>(runs: number, property: fc.IProperty<Values>): void {
  fc.assert(property, {
    seed: SEED,
    numRuns: Math.ceil(runs * FACTOR),
    includeErrorInReport: true,
  });
}
