import { createContext, Script, type Context } from 'node:vm';
import type { EditPatch } from '../files/patches';

const LONGEST_MS = 3000;

/** In base64: an update has one item for each hunk at most, and two characters for each line. */
const UPDATE_BYTES = { always: 100, eachHunk: 100, eachLine: 4 };

let runner: { script: Script; context: Context } | undefined;

/**
 * Runs a computation over other homes' records, and throws if it takes too long. No check of those
 * records can foresee all that makes Yjs or a merge slow, and nothing else can stop a running loop.
 */
export function bounded<Value>(task: () => Value): Value {
  runner ??= { script: new Script('task()'), context: createContext() };
  const { script, context } = runner;
  context.task = task;
  try {
    return script.runInContext(context, { timeout: LONGEST_MS }) as Value;
  } finally {
    context.task = undefined;
  }
}

/** False for an edit that Quipu would never write, and that costs far more than its lines. */
export function isPlausible({ update, hunks }: EditPatch): boolean {
  const { always, eachHunk, eachLine } = UPDATE_BYTES;
  const allowed = hunks.reduce((sum, { adds }) => sum + eachHunk + adds.length * eachLine, always);
  const runs = hunks.flatMap(({ removes }) => removes).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const removesTwice = runs.some(([client, first], index) => {
    const before = runs[index - 1];
    return before?.[0] === client && before[1] + before[2] > first;
  });
  return update.length <= allowed && !removesTwice;
}
