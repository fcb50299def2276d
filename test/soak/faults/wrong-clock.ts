// Loaded ahead of a process, in each of its threads. It sets that process's wall clock off by the
// milliseconds in a file, which it reads at each look. Timers go on as they do when a clock is set.
import { readFileSync } from 'node:fs';

const { now: trueNow } = Date;

function now(): number {
  return trueNow() + Number(readFileSync(process.env.QUIPU_SOAK_CLOCK, 'utf8'));
}

Date.now = now;
globalThis.Date = new Proxy(Date, {
  construct: (date, args, target) =>
    Reflect.construct(date, args.length > 0 ? args : [now()], target),
});
