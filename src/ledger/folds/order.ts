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

export function positionOf({ time, hash }: Position): Position {
  return { time, hash };
}
