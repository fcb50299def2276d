import { hashContent, hashPatch } from '../../../src/ledger/hash';
import { fingerprint } from '../../../src/ledger/identity';
import type { Entry } from '../../../src/ledger/record';

export const KEY = Buffer.alloc(32, 1).toString('base64url');
export const OTHER_KEY = Buffer.alloc(32, 2).toString('base64url');

type Fields = Partial<Entry> & { artifact?: string };

/** An entry with true hashes and a made-up signature. Each `number` gives another, and its time. */
export function entry(number: number, { artifact, ...fields }: Fields = {}): Entry {
  const key = fields.key ?? KEY;
  const patch = 'patch' in fields ? fields.patch : { text: `Message ${number}` };
  const content = {
    v: 1,
    actor: `owner@${fingerprint(key)}`,
    role: 'owner',
    channel: 'main',
    target: { artifact: artifact ?? `turn:${number}`, anchor: '' },
    verb: 'channel.message',
    patch,
    patch_hash: hashPatch(patch),
    effect: 'pure',
    caused_by: [],
    time: number,
    key,
    signature: Buffer.alloc(64, number).toString('base64url'),
    ...fields,
  };
  return { hash: hashContent(content), ...content };
}

/** The entries numbered `first` to `last`. */
export function entries(first: number, last: number, fields?: Fields): Entry[] {
  return Array.from({ length: last - first + 1 }, (_, index) => entry(first + index, fields));
}

export function textOfSize(characters: number): { text: string } {
  return { text: 'x'.repeat(characters) };
}

export function timesOf(found: Entry[]): number[] {
  return found.map(({ time }) => time);
}

/** Numbers from 0 up to 1, the same for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
