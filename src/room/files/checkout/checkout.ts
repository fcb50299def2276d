import path from 'node:path';
import type { Checkout } from './contract';

/** Tracks all but `.git`, and does not watch: only the files that a call names are looked at. */
export function openCheckout(_site: unknown): Checkout {
  return {
    tracks: (file) => Promise.resolve(!file.split(path.sep).includes('.git')),
    gitWork: () => undefined,
    watch: () => Promise.resolve(),
    onDidChange: () => ({ dispose: () => undefined }),
    takeChanges: () => Promise.resolve({ files: [] }),
    trouble: undefined,
    close: () => Promise.resolve(),
  };
}
