import * as Y from 'yjs';
import type { Line } from './parts';
import type { LineId } from './patches';
import { isSound } from './update';

/**
 * Each line is two characters of a Yjs text, and the second is its place. What replaces the line
 * goes between the two, and what is put above it goes before both, so those never swap.
 */
const PAIR = '()';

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
  /** `openings` has the place of each line's first character. */
  readonly #byClient = new Map<number, { lines: Line[]; openings: number[] }>();
  /** Applied together when the order is next needed, as each transaction visits every client. */
  readonly #updates: Uint8Array[] = [];
  #order: Line[] | undefined;

  find([client, index]: LineId): Line | undefined {
    return this.#byClient.get(client)?.lines[index];
  }

  /** False if the update is not what it should be. It may lean on the lines that `find` gives. */
  add({ client, update, lines }: Thread, find: Weave['find']): boolean {
    const bytes = Buffer.from(update, 'base64');
    const length = lines.length * PAIR.length;
    const has = (id: Y.ID): boolean => find([id.client, indexOf(id.clock)]) !== undefined;
    if (this.#byClient.has(client) || !isSound(bytes, { client, length, has })) {
      return false;
    }
    this.#byClient.set(client, { lines, openings: [] });
    // The document already has what `insert` has made.
    if (Y.getState(this.#doc.store, client) < length) {
      this.#updates.push(bytes);
    }
    this.#order = undefined;
    return true;
  }

  /** Also brings the `place` of each up to date. */
  lines(): Line[] {
    this.#order ??= this.#arrange();
    return this.#order;
  }

  /**
   * Makes room for the lines of a new edit, and answers with the update that does so. `insertions`
   * are in the order of the file. Later updates may lean on this one, so it must be recorded.
   */
  insert(client: number, insertions: Insertion[]): string {
    this.lines();
    const end = this.#text.length;
    const indexes = insertions.map(({ replaces, between }) =>
      between?.[1] ? this.#gapBetween(between[0], between[1]) : replaces?.place,
    );
    let update = '';
    const keep = (bytes: Uint8Array): void => {
      update = Buffer.from(bytes).toString('base64');
    };
    this.#doc.clientID = client;
    this.#doc.on('update', keep);
    this.#doc.transact(() => {
      let shift = 0;
      insertions.forEach(({ count }, index) => {
        this.#text.insert((indexes[index] ?? end) + shift, PAIR.repeat(count));
        shift += PAIR.length * count;
      });
    });
    this.#doc.off('update', keep);
    this.#order = undefined;
    return update;
  }

  /** Above all that `below` has replaced, so that it is also above any other draft of that line. */
  #gapBetween(above: Line, below: Line): number {
    let gap = above.place + 1;
    let line: Line | undefined = below;
    while (line && this.#openingOf(line) > above.place) {
      gap = this.#openingOf(line);
      line = line.hunk.removes[0];
    }
    return gap;
  }

  #openingOf({ id: [client, index] }: Line): number {
    return this.#byClient.get(client)?.openings[index] ?? 0;
  }

  #arrange(): Line[] {
    const updates = this.#updates.splice(0);
    if (updates.length > 0) {
      this.#doc.transact(() => updates.forEach((update) => Y.applyUpdate(this.#doc, update)));
    }
    const order: Line[] = [];
    let place = 0;
    for (const { id, length } of Y.getTypeChildren(this.#text)) {
      const { lines, openings } = this.#byClient.get(id.client) ?? { lines: [], openings: [] };
      for (let clock = id.clock; clock < id.clock + length; clock++, place++) {
        const index = indexOf(clock);
        const line = lines[index];
        if (clock % PAIR.length === 0) {
          openings[index] = place;
        } else if (line) {
          line.place = place;
          order.push(line);
        }
      }
    }
    return order;
  }
}

/** The line that a character belongs to, among those of its edit. */
function indexOf(clock: number): number {
  return Math.floor(clock / PAIR.length);
}
