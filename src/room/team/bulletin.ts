import { Emitter, type Disposable } from '../../common/emitter';
import { homeOf } from '../../ledger/folds/actor';
import type { Ledger } from '../../ledger/ledger';
import { understand, type Entry, type Interaction } from '../../ledger/record';
import type { Postings } from './postings';

const MOST_FILES = 20;

/**
 * What agents have put up for the owner: a line of status, and Markdown files. They may do so in
 * every turn, so only the latest records are read, where `RoomState` would fold them all.
 */
export class Bulletin implements Disposable {
  readonly #statuses = new Map<string, Interaction<'status.set'>>();
  readonly #files = new Map<string, string[]>();
  readonly #changed = new Emitter<void>();
  readonly #subscriptions: Disposable[];

  constructor(ledger: Ledger) {
    const follow = (records: Interaction[]): void => {
      const own = records.filter(({ actor }) => homeOf(actor) === ledger.home);
      if (own.filter((record) => this.#add(record)).length > 0) {
        this.#changed.emit();
      }
    };
    const isShown = ({ hash, target }: Entry): boolean =>
      this.#statuses.get(target.artifact)?.hash === hash;
    this.#subscriptions = [
      ledger.onDidAppend(follow),
      ledger.erasures.onDidErase((entries) =>
        follow(entries.filter(isShown).flatMap((entry) => understand(entry) ?? [])),
      ),
    ];
  }

  load(postings: Postings): void {
    Object.values(postings)
      .flat()
      .forEach((record) => this.#add(record));
  }

  statusOf(agent: string): string | undefined {
    const status = this.#statuses.get(`status:${agent}`)?.patch.status;
    return status === '' ? undefined : status;
  }

  /** Newest first. */
  filesOf(agent: string): string[] {
    return this.#files.get(`markdown:${agent}`) ?? [];
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  dispose(): void {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
  }

  /** Whether the record is one for the bulletin. */
  #add(record: Interaction): boolean {
    const { artifact } = record.target;
    switch (record.verb) {
      case 'status.set':
        this.#statuses.set(artifact, record);
        return true;
      case 'markdown.displayed': {
        const files = new Set([record.patch.path, ...(this.#files.get(artifact) ?? [])]);
        this.#files.set(artifact, [...files].slice(0, MOST_FILES));
        return true;
      }
      default:
        return false;
    }
  }
}
