import * as Y from 'yjs';
import type { Line } from './parts';
import type { LineId } from './patches';
import { lineIdOf, PAIR, Arrangement } from './arrangement';
import { soundItemsOf, updateOf } from './update';

/** `count` new lines, in the place of a line or between two. With neither, they go at the end. */
export interface Insertion {
  count: number;
  replaces?: Line;
  between?: [Line, Line | undefined];
}

/** The lines of one edit, with the update that gives them their places. */
export interface Thread {
  client: number;
  update: string;
  lines: Line[];
}

/** Every line that a file has ever had, in the one order that Yjs gives on every machine. */
export class Weave {
  readonly #doc = new Y.Doc();
  readonly #text = this.#doc.getText('');
  readonly #byClient = new Map<number, Line[]>();
  /** Applied together when Yjs is next asked, as each of its transactions visits every client. */
  readonly #updates: Uint8Array[] = [];
  /** Absent until Yjs is asked for the order. */
  #arrangement: Arrangement | undefined;

  find([client, index]: LineId): Line | undefined {
    return this.#byClient.get(client)?.[index];
  }

  /** False if the update is not what it should be. It may lean on the lines that `find` gives. */
  add({ client, update, lines }: Thread, find: Weave['find']): boolean {
    const bytes = Buffer.from(update, 'base64');
    const has = (id: Y.ID): boolean => find(lineIdOf(id)) !== undefined;
    const items = soundItemsOf(bytes, { client, length: lines.length * PAIR.length, has });
    if (!items || this.#byClient.has(client)) {
      return false;
    }
    this.#byClient.set(client, lines);
    if (items.length > 0) {
      this.#updates.push(bytes);
      this.#arrangement = this.#arrangement?.with(items, (id) => this.#lineOf(id));
    }
    return true;
  }

  /** Also brings the `place` of each up to date. */
  lines(): Line[] {
    return this.#arranged().lines;
  }

  /** The update that makes room for the lines of a new edit. `insertions` are in their order. */
  updateFor(client: number, insertions: Insertion[]): string {
    const arrangement = this.#arranged();
    const counts = new Map<number, number>();
    for (const insertion of insertions.filter(({ count }) => count > 0)) {
      const gap = gapFor(insertion) ?? arrangement.length;
      counts.set(gap, (counts.get(gap) ?? 0) + insertion.count);
    }
    const runs = [...counts].map(([gap, count]) => ({
      after: arrangement.idAt(gap - 1),
      before: arrangement.idAt(gap),
      text: PAIR.repeat(count),
    }));
    return Buffer.from(updateOf(client, runs, this.#text)).toString('base64');
  }

  #arranged(): Arrangement {
    this.#arrangement ??= this.#askYjs();
    return this.#arrangement;
  }

  #askYjs(): Arrangement {
    const updates = this.#updates.splice(0);
    this.#doc.transact(() => updates.forEach((update) => Y.applyUpdate(this.#doc, update)));
    const characters: Line[] = [];
    for (const { id, length } of Y.getTypeChildren(this.#text)) {
      for (let clock = id.clock; clock < id.clock + length; clock++) {
        characters.push(this.#lineOf(Y.createID(id.client, clock)));
      }
    }
    return new Arrangement(characters);
  }

  /** A sound update names no character that is without a line. */
  #lineOf(id: Y.ID): Line {
    return this.find(lineIdOf(id)) as Line;
  }
}

function gapFor({ replaces, between }: Insertion): number | undefined {
  return between?.[1] ? gapBetween(between[0], between[1]) : replaces?.place;
}

/** Above all that `below` has replaced, so that it is also above any other draft of that line. */
function gapBetween(above: Line, below: Line): number {
  let gap = above.place + 1;
  let line: Line | undefined = below;
  while (line && line.opening > above.place) {
    gap = line.opening;
    line = line.hunk.removes[0];
  }
  return gap;
}
