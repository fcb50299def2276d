import * as Y from 'yjs';
import type { Line } from './parts';
import type { LineId } from './patches';

/**
 * Each line is two characters of a Yjs text, and the second is its place. What replaces the line
 * goes between the two, and what is put above it goes before both, so those never swap.
 */
const PAIR = '()';

/** `count` new lines, in the place of `line` or above it. Without a line, they go at the end. */
export interface Insertion {
  count: number;
  line: Line | undefined;
  replaces: boolean;
}

/** Every line that a file has ever had, in the one order that Yjs gives on every machine. */
export class Weave {
  readonly #doc = new Y.Doc();
  readonly #text = this.#doc.getText('');
  readonly #byClient = new Map<number, Line[]>();
  /** Applied together when the order is next needed, as each transaction visits every client. */
  readonly #updates: Uint8Array[] = [];
  #order: Line[] | undefined;
  /** The place of each line's first character. */
  readonly #openings = new Map<number, number[]>();

  has(client: number): boolean {
    return this.#byClient.has(client);
  }

  find([client, index]: LineId): Line | undefined {
    return this.#byClient.get(client)?.[index];
  }

  add(client: number, update: string, lines: Line[]): void {
    this.#byClient.set(client, lines);
    this.#updates.push(Buffer.from(update, 'base64'));
    this.#order = undefined;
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
    const indexes = insertions.map(({ line, replaces }) => {
      return line ? (replaces ? line.place : this.#openingOf(line)) : end;
    });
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

  #openingOf({ id: [client, index] }: Line): number {
    return this.#openings.get(client)?.[index] ?? 0;
  }

  #arrange(): Line[] {
    this.#doc.transact(() => {
      for (const update of this.#updates.splice(0).filter(({ length }) => length > 0)) {
        Y.applyUpdate(this.#doc, update);
      }
    });
    const order: Line[] = [];
    let place = 0;
    for (const { id, length } of Y.getTypeChildren(this.#text)) {
      const lines = this.#byClient.get(id.client);
      const openings = this.#openings.get(id.client) ?? [];
      this.#openings.set(id.client, openings);
      for (let clock = id.clock; clock < id.clock + length; clock++, place++) {
        const index = Math.floor(clock / PAIR.length);
        const line = lines?.[index];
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
