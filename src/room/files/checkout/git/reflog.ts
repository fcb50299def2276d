import { closeSync, openSync, readSync, type Stats } from 'node:fs';
import { attempt } from '../../../../common/attempt';
import { statsOf } from '../disk';

/** One move of HEAD. A `reset` may or may not have rewritten files: the log does not say. */
export interface Move {
  type: 'commit' | 'reset' | 'rewrite';
  to: string;
}

const MOST_BYTES = 1024 * 1024;
const LINE = /^(\w+) (\w+) [^\t\n]*\t?([^:\n]*)/gm;
const NO_COMMIT = /^0+$/;

/** Follows git's log of HEAD, from the moment it is made. */
export class Reflog {
  #seen: Stats | undefined;

  constructor(private readonly file: string) {
    this.#seen = statsOf(file);
  }

  /** The moves since the last call, when HEAD was at `commit`. */
  takeMoves(commit: string | undefined): Move[] {
    const seen = this.#seen;
    const now = statsOf(this.file);
    this.#seen = now;
    if (!now?.isFile()) {
      return [];
    }
    const hasOnlyGrown = !seen || (seen.ino === now.ino && seen.size <= now.size);
    const start = Math.max(hasOnlyGrown ? (seen?.size ?? 0) : 0, now.size - MOST_BYTES);
    const lines = [...(attempt(() => readPart(this.file, start, now.size)) ?? '').matchAll(LINE)];
    // `git gc` writes the log anew, without its old lines.
    const first = hasOnlyGrown ? 0 : lines.findLastIndex(([, , to]) => to === commit) + 1;
    return lines
      .slice(first)
      .map(([, , to = '', action = '']) => ({ type: typeOf(action), to }))
      .filter(({ to }) => !NO_COMMIT.test(to));
  }
}

function typeOf(action: string): Move['type'] {
  if (/^commit|\(continue\)$/.test(action)) {
    return 'commit';
  }
  return /^(checkout|merge|rebase|pull|cherry-pick|revert|am)\b/.test(action) ? 'rewrite' : 'reset';
}

function readPart(file: string, start: number, end: number): string {
  const bytes = Buffer.alloc(end - start);
  const handle = openSync(file, 'r');
  try {
    return bytes.toString('utf8', 0, readSync(handle, bytes, { position: start }));
  } finally {
    closeSync(handle);
  }
}
