import { positionOf, type Position } from '../../ledger/folds/order';
import type { Ledger } from '../../ledger/ledger';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL } from '../../ledger/record';
import { QUIPU } from '../../room/authors';

/**
 * How far Discord has got with some records. It may lag, since whatever is done again after a
 * restart has the same keys, but it never runs ahead.
 */
export class Cursor {
  readonly #artifact: string;
  readonly #owed: Promise<unknown>[] = [];
  #saved = Promise.resolve();

  constructor(
    private readonly ledger: Ledger,
    name: string,
  ) {
    this.#artifact = `mirror:${name}`;
  }

  async read(): Promise<Position | undefined> {
    const { store, home } = this.ledger;
    const record = await readLatest(store, { home, artifacts: [this.#artifact] });
    return record?.verb === 'discord.mirrored' ? record.patch.upTo : undefined;
  }

  /** Keeps the next advance back until Discord has got this. If it fails, none follows. */
  waitFor(delivery: Promise<unknown>): void {
    delivery.catch(() => undefined);
    this.#owed.push(delivery);
  }

  advance(position: Position): Promise<void> {
    const owed = Promise.all([this.#saved, ...this.#owed.splice(0)]);
    this.#saved = owed.then(async () => {
      const { saved } = this.ledger.append({
        author: QUIPU,
        channel: ROOM_CHANNEL,
        artifact: this.#artifact,
        verb: 'discord.mirrored',
        patch: { upTo: positionOf(position) },
        causes: [position.hash],
      });
      // The ledger tries again by itself, and reports the failure.
      await saved.catch(() => undefined);
    });
    return this.#saved;
  }
}
