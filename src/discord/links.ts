import { Emitter, type Disposable } from '../common/emitter';
import { Serial } from '../common/serial';
import { positionOf, type Position } from '../ledger/folds/order';
import type { Ledger, Statement } from '../ledger/ledger';
import { readAll, readLatest } from '../ledger/reader';
import { ROOM_CHANNEL, type Interaction } from '../ledger/record';
import type { Patch } from '../ledger/verbs';
import { QUIPU } from '../room/authors';

/** A conversation and its thread. A thread has one for each bot that takes part in it. */
export type Link = Patch<'discord.linked'> & { position: Position };

/** Which conversations are mirrored, as this home's records have it. */
export class Links {
  readonly #byScope = new Map<string, Link>();
  /** By thread and bot, the last link of each that has none there now. */
  readonly #former = new Map<string, Link>();
  readonly #changed = new Emitter<void>();
  readonly #writes = new Serial();

  private constructor(private readonly ledger: Ledger) {}

  static async load(ledger: Ledger): Promise<Links> {
    const links = new Links(ledger);
    const verbs = ['discord.linked', 'discord.unlinked'];
    const records = await readAll(ledger.store, { home: ledger.home, verbs });
    records.forEach((record) => links.#fold(record));
    return links;
  }

  /** Oldest first. */
  get all(): Link[] {
    return [...this.#byScope.values()];
  }

  of(scope: string): Link | undefined {
    return this.#byScope.get(scope);
  }

  inThread(threadId: string): Link[] {
    return this.all.filter((link) => link.threadId === threadId);
  }

  /** Those of the bots that have left the thread. */
  formerIn(threadId: string): Link[] {
    return [...this.#former.values()].filter((link) => link.threadId === threadId);
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  add(patch: Patch<'discord.linked'>): Promise<void> {
    return this.#record(patch.scope, { verb: 'discord.linked', patch });
  }

  async remove(scope: string, reason?: string): Promise<void> {
    if (this.#byScope.has(scope)) {
      await this.#record(scope, { verb: 'discord.unlinked', patch: { scope, reason } });
    }
  }

  #record(scope: string, statement: Statement): Promise<void> {
    const { store, home } = this.ledger;
    const artifact = `thread:${scope}`;
    const latest = (): Promise<Interaction | undefined> =>
      readLatest(store, { home, artifacts: [artifact] });
    return this.#writes.run(async () => {
      const earlier = await latest();
      const causes = earlier ? [earlier.hash] : [];
      const channel = ROOM_CHANNEL;
      await this.ledger.commit({ ...statement, author: QUIPU, channel, artifact, causes });
      this.#fold(await latest());
      this.#changed.emit();
    });
  }

  #fold(record: Interaction | undefined): void {
    if (record?.verb === 'discord.linked') {
      this.#byScope.set(record.patch.scope, { ...record.patch, position: positionOf(record) });
      this.#former.delete(seatOf(record.patch));
    } else if (record?.verb === 'discord.unlinked') {
      const link = this.#byScope.get(record.patch.scope);
      if (link) {
        this.#former.set(seatOf(link), link);
      }
      this.#byScope.delete(record.patch.scope);
    }
  }
}

function seatOf({ threadId, bot }: Patch<'discord.linked'>): string {
  return `${threadId}/${bot}`;
}
