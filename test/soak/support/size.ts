// `npm test` runs these tests short, with a fixed seed. `npm run soak` sets the variable.
import { seededRandom } from '../../ledger/support/entries';

const IS_FULL = process.env.QUIPU_SOAK_SEED !== undefined;

/** Decides every random choice of a soak test. It belongs in the test's title. */
export const SEED = Number(process.env.QUIPU_SOAK_SEED ?? 1);

/** How many rounds, runs or cycles to make: `short` in `npm test`, `full` in `npm run soak`. */
export function sized(short: number, full: number): number {
  const share = Number(process.env.QUIPU_SOAK_PERCENT ?? 100) / 100;
  return IS_FULL ? Math.max(short, Math.round(full * share)) : short;
}

/** Numbers from 0 up to 1 that depend only on the seed and the name, not on which tests ran before. */
export function randomFor(name: string): () => number {
  const offset = Buffer.from(name).reduce((sum, byte) => (sum * 31 + byte) | 0, 0);
  return seededRandom((SEED + offset) >>> 0);
}
