import { crc32 } from 'node:zlib';

/** With these, about one absent key in a thousand passes. */
const BITS_PER_KEY = 16;
const PROBES = 6;

/** A Bloom filter. Its bits are stored, so how they are chosen is part of the format. */
export class Filter {
  constructor(readonly bytes: Uint8Array) {}

  static of(keys: string[]): Filter {
    const filter = new Filter(new Uint8Array(1 + (keys.length * BITS_PER_KEY) / 8));
    for (const key of keys) {
      const hash = crc32(key);
      for (let probe = 0; probe < PROBES; probe++) {
        const bit = filter.#bitOf(hash, probe);
        filter.bytes[bit >>> 3] = (filter.bytes[bit >>> 3] ?? 0) | (1 << (bit & 7));
      }
    }
    return filter;
  }

  /** False only for a key that it was not made of. */
  mayHave(key: string): boolean {
    const hash = crc32(key);
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = this.#bitOf(hash, probe);
      if (((this.bytes[bit >>> 3] ?? 0) & (1 << (bit & 7))) === 0) {
        return false;
      }
    }
    return true;
  }

  #bitOf(hash: number, probe: number): number {
    const stride = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) | 1;
    return ((hash + probe * stride) >>> 0) % (this.bytes.length * 8);
  }
}
