/** A day allows for a wrong time zone. */
const FURTHEST_AHEAD_MS = 24 * 60 * 60 * 1000;

/** A place in the one order that every machine agrees on. */
export interface Position {
  time: number;
  hash: string;
}

/** A record's time is later than that of its causes, so this order respects them too. */
export function compare(a: Position, b: Position): number {
  if (a.time !== b.time) {
    return a.time - b.time;
  }
  return Number(a.hash > b.hash) - Number(a.hash < b.hash);
}

/** The latest time that a record from another machine may have, whose clock may be somewhat wrong. */
export function horizon(): number {
  return Date.now() + FURTHEST_AHEAD_MS;
}

export function positionOf({ time, hash }: Position): Position {
  return { time, hash };
}
