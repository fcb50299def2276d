import { timeOf } from './snowflakes';

export const MOST_A_MINUTE = 10;
const MINUTE_MS = 60_000;
const MOST_REMEMBERED = 500;

/** `capped` is the first of a burst to be turned away, which its sender is told. */
export type Pace = 'within' | 'capped' | 'stillCapped';

/** Caps each sender by when their messages were written, in whatever order they are read. */
export class RateCap {
  readonly #bySender = new Map<string, Map<string, Pace>>();

  /** A message gets the same answer each time, so that it counts once for all bots. */
  judge(userId: string, messageId: string): Pace {
    const judged = this.#bySender.get(userId) ?? new Map<string, Pace>();
    const pace = judged.get(messageId) ?? paceOf(timeOf(messageId), judged);
    judged.set(messageId, pace);
    this.#bySender.set(userId, new Map([...judged].slice(-MOST_REMEMBERED)));
    return pace;
  }
}

function paceOf(time: number, judged: Map<string, Pace>): Pace {
  const near = [...judged]
    .map(([id, pace]) => ({ time: timeOf(id), pace }))
    .filter((each) => Math.abs(each.time - time) < MINUTE_MS);
  const taken = near.filter(({ pace }) => pace === 'within').map((each) => each.time);
  const isFull = (start: number): boolean =>
    taken.filter((each) => each >= start && each < start + MINUTE_MS).length >= MOST_A_MINUTE;
  if (![time, ...taken.filter((each) => each < time)].some(isFull)) {
    return 'within';
  }
  return near.some(({ pace }) => pace === 'capped') ? 'stillCapped' : 'capped';
}
