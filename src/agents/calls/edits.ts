import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Call, Diff } from '../../ledger/call';

const MAX_SHOWN_BYTES = 1024 * 1024;
const NOT_SHOWN = '(the present contents, which cannot be shown)\n';

export interface Replacement {
  oldText: string;
  newText: string;
  isEverywhere?: boolean;
}

/** `alsoTouched` are absolute paths that have no diff, such as the target of a move. */
export function editCall(diffs: Diff[], alsoTouched: string[] = []): Call {
  const paths = new Set([...diffs.map((diff) => diff.path), ...alsoTouched]);
  return { kind: 'edit', paths: [...paths], diffs };
}

/** Marks an edit whose diff would pass for that of a whole write. */
export function asReplacement(call: Call): Call {
  return call.kind === 'edit' ? { ...call, isReplacement: true } : call;
}

/** Agents do not say what a write would destroy, so that is read from the disk. */
export function writeDiff(folder: string, file: string, newText: string): Diff {
  const absolute = path.resolve(folder, file);
  return { path: absolute, oldText: presentText(absolute), newText };
}

/** An excerpt would make a replacement of every occurrence look like one of a single place. */
export function replaceDiff(folder: string, file: string, replacement: Replacement): Diff {
  const { oldText, newText, isEverywhere } = replacement;
  if (oldText === '') {
    return writeDiff(folder, file, newText);
  }
  const absolute = path.resolve(folder, file);
  const whole = isEverywhere ? presentText(absolute) : null;
  return whole !== NOT_SHOWN && whole?.includes(oldText)
    ? { path: absolute, oldText: whole, newText: whole.replaceAll(oldText, () => newText) }
    : { path: absolute, oldText, newText };
}

/** Synchronous, so that a call keeps its place among the updates around it. */
function presentText(file: string): string | null {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) {
      return null;
    }
    return stats.isFile() && stats.size <= MAX_SHOWN_BYTES ? readFileSync(file, 'utf8') : NOT_SHOWN;
  } catch {
    return NOT_SHOWN;
  }
}
