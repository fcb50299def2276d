import * as Y from 'yjs';
import type { Line } from './parts';
import type { LineId } from './patches';

/**
 * Each line is two characters of a Yjs text: its opening and its place. What replaces the line goes
 * between the two, and what is put above it goes before both, so those never swap.
 */
export const PAIR = '()';

/** The characters of the Yjs text as an array, to which an edit can be added without Yjs. */
export class Arrangement {
  /** In the order of their places. */
  readonly lines: Line[] = [];
  readonly #characters: Line[];

  /** Takes the line of each character, and brings its `opening` and `place` up to date. */
  constructor(characters: Line[]) {
    this.#characters = characters;
    characters.forEach((line, index) => {
      line.place = index;
    });
    characters.forEach((line, index) => {
      if (index === line.place) {
        this.lines.push(line);
      } else {
        line.opening = index;
      }
    });
  }

  get length(): number {
    return this.#characters.length;
  }

  /** Null beyond either end. */
  idAt(index: number): Y.ID | null {
    const line = this.#characters[index];
    const half = index === line?.place ? 1 : 0;
    return line ? Y.createID(line.id[0], line.id[1] * PAIR.length + half) : null;
  }

  /**
   * With the items of one update, whose lines `find` gives. Undefined unless they are in order, and
   * each has neighbours with nothing between them. Only then has Yjs nothing to decide.
   */
  with(items: Y.Item[], find: (id: Y.ID) => Line): Arrangement | undefined {
    const characters: Line[] = [];
    let taken = 0;
    const takeUpTo = (end: number): void => {
      while (taken < end) {
        characters.push(this.#characters[taken++] as Line);
      }
    };
    for (const { id, length, origin, rightOrigin } of items) {
      const gap = origin ? indexIn(find(origin), origin) + 1 : 0;
      const fits =
        Y.compareIDs(origin, this.idAt(gap - 1)) && Y.compareIDs(rightOrigin, this.idAt(gap));
      if (!fits || (gap <= taken && characters.length > 0)) {
        return undefined;
      }
      takeUpTo(gap);
      for (let clock = id.clock; clock < id.clock + length; clock++) {
        characters.push(find(Y.createID(id.client, clock)));
      }
    }
    takeUpTo(this.length);
    return new Arrangement(characters);
  }
}

/** The line that a character belongs to. */
export function lineIdOf({ client, clock }: Y.ID): LineId {
  return [client, Math.floor(clock / PAIR.length)];
}

function indexIn({ opening, place }: Line, { clock }: Y.ID): number {
  return clock % PAIR.length === 0 ? opening : place;
}
