import path from 'node:path';
import type { Call } from '../ledger/call';

export interface Decision {
  verdict: 'allow' | 'ask' | 'deny';
  /** What decided, in words that a tool card can show. */
  rule: string;
}

export interface Surroundings {
  folder: string;
  /** Resolves `..` and links, also for a file that does not exist. */
  realPath: (file: string) => string;
}

/** Reading inside the folder is free, and so is what touches nothing. Everything else asks. */
export function classify(call: Call, surroundings: Surroundings): Decision {
  if (call.kind === 'internal') {
    return { verdict: 'allow', rule: 'the agent’s own bookkeeping' };
  }
  if (call.kind !== 'read' && call.kind !== 'search') {
    return { verdict: 'ask', rule: 'not a read' };
  }
  const staysInside =
    call.paths.length > 0 &&
    call.paths.every((file) => isInside(file, surroundings)) &&
    !(call.kind === 'search' && canClimbOut(call.glob ?? ''));
  return staysInside
    ? { verdict: 'allow', rule: 'a read inside the folder' }
    : { verdict: 'ask', rule: 'a read outside the folder' };
}

function isInside(file: string, { folder, realPath }: Surroundings): boolean {
  const relative = path.relative(realPath(folder), realPath(file));
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Whether a glob, or one of its `{a,b}` choices, goes up or starts from a root or the home. */
function canClimbOut(glob: string): boolean {
  return /\.\.|(^|[{,])([/\\~]|[a-z]:)/i.test(glob);
}
