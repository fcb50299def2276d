import fc from 'fast-check';
import { SEED, sized } from '../support/size';

/** Answers with a copy that something has happened to. */
export type Damage = (bytes: Buffer) => Buffer;

export function runs(short: number, full: number): { seed: number; numRuns: number } {
  return { seed: SEED, numRuns: sized(short, full) };
}

/** A place in the bytes, as a share of their length, so that it fits any of them. */
const share = fc.noBias(fc.integer({ min: 0, max: 1_000_000 })).map((each) => each / 1_000_001);

const [START, END] = [0, 1];

const ANY_BYTES = fc.uint8Array({ minLength: 1, maxLength: 4 }).map((each) => Buffer.from(each));

/** One to three accidents of a disk, a copy or an editor. `tokens` mean something in the format. */
export function damage(tokens: string[]): fc.Arbitrary<Damage> {
  const inserted = fc.oneof(
    ANY_BYTES,
    fc.constantFrom(...tokens).map((token) => Buffer.from(token)),
  );
  const accident = fc.oneof(
    fc.tuple(share, fc.nat(7)).map(named(flip)),
    fc.tuple(share, fc.nat(12), inserted).map(named(splice)),
    fc.tuple(share, fc.constant(0), inserted).map(named(splice)),
    fc.tuple(fc.constantFrom(START, END), fc.constant(0), inserted).map(named(splice)),
    fc.tuple(share).map(named(cut)),
    fc.tuple(share, share, fc.boolean()).map(named(moveLine)),
  );
  return fc.array(accident, { minLength: 1, maxLength: 3 }).map(named(inTurn));
}

/** Each keeps its newline. */
export function linesOf(bytes: Buffer): Buffer[] {
  const lines = bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
  return lines.map((line) => Buffer.from(line, 'latin1'));
}

/** So that a counterexample says what was done. */
function named<Args extends unknown[]>(make: (...args: Args) => Damage): (args: Args) => Damage {
  return (args) =>
    Object.assign(make(...args), { [fc.toStringMethod]: () => make.name + fc.stringify(args) });
}

function inTurn(...all: Damage[]): Damage {
  return (bytes) => all.reduce((damaged, each) => each(damaged), bytes);
}

function cut(at: number): Damage {
  return (bytes) => bytes.subarray(0, Math.floor(at * bytes.length));
}

function flip(at: number, bit: number): Damage {
  return (bytes) => {
    const copy = Buffer.from(bytes);
    copy[Math.floor(at * bytes.length)] ^= 1 << bit;
    return copy;
  };
}

function splice(at: number, count: number, added: Buffer): Damage {
  return (bytes) => {
    const start = Math.floor(at * bytes.length);
    return Buffer.concat([bytes.subarray(0, start), added, bytes.subarray(start + count)]);
  };
}

function moveLine(from: number, to: number, stays: boolean): Damage {
  return (bytes) => {
    const lines = linesOf(bytes);
    const index = Math.floor(from * lines.length);
    const taken = stays ? lines.slice(index, index + 1) : lines.splice(index, 1);
    lines.splice(Math.floor(to * lines.length), 0, ...taken);
    return Buffer.concat(lines);
  };
}
