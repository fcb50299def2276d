import { isDeepStrictEqual } from 'node:util';
import { Emitter, type Disposable } from '../../common/emitter';
import { Serial } from '../../common/serial';
import { readAll, readEntries } from '../reader';
import type { Entry, Role } from '../record';
import type { Store } from '../store';
import { PIN_ARTIFACT, PIN_VERBS, ROSTER_VERBS } from './patches';
import { roleOf, signerOf } from './roles';
import { rosterOf, type Roster } from './roster';

/** The shared room that a ledger has joined last. */
export interface Membership {
  /** The fingerprint of the home that joined. */
  home: string;
  roster: Roster;
  /** What came from it stays readable then, and decides nothing. */
  hasLeft: boolean;
}

/** Keeps the roster current. In a room that was never shared it costs one read. */
export class Members {
  /** Counts the changes of the roster, but for those of who waits. */
  edition = 0;
  readonly #changed = new Emitter<undefined>();
  readonly #refolded = new Emitter<undefined>();
  readonly #reads = new Serial();
  #membership: Membership | undefined;
  #loaded: Promise<void> | undefined;

  /** Without `home`, whoever made the store's own records is taken for it. */
  constructor(
    private readonly store: Store,
    private readonly home?: string,
  ) {}

  /** Undefined unless the room is shared. An open room has loaded it. */
  get roster(): Roster | undefined {
    return this.#membership?.hasLeft ? undefined : this.#membership?.roster;
  }

  get membership(): Membership | undefined {
    return this.#membership;
  }

  /** `roleOf`, by the present roster. */
  roleOf(entry: Parameters<typeof roleOf>[0]): Role | undefined {
    return roleOf(entry, this.roster);
  }

  /** Records that were read before may count differently now, so views read again. */
  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  /** Also fires when only the list of those who wait has changed. */
  onDidRefold(listener: () => void): Disposable {
    return this.#refolded.on(listener);
  }

  load(): Promise<void> {
    return this.#loaded ?? this.reload();
  }

  /** For the store, when it has taken or erased a record that the roster is made of. */
  reload(): Promise<void> {
    this.#loaded = this.#reads.run(async () => {
      const before = this.#membership;
      this.#membership = await this.#read();
      if (!isDeepStrictEqual(decisivePart(before), decisivePart(this.#membership))) {
        this.edition += 1;
        this.#changed.emit(undefined);
      }
      if (!isDeepStrictEqual(before, this.#membership)) {
        this.#refolded.emit(undefined);
      }
    });
    return this.#loaded;
  }

  /** For the store, when something has turned out to be another home's than it had seemed. */
  announceChange(): void {
    this.#changed.emit(undefined);
  }

  async #read(): Promise<Membership | undefined> {
    const filter = { artifacts: [PIN_ARTIFACT], verbs: PIN_VERBS, home: this.home };
    const own = (await readAll(this.store, filter)).filter(({ imported }) => !imported);
    const joined = own.findLast((record) => record.verb === 'sharing.joined');
    if (!joined) {
      return undefined;
    }
    const entries = await readEntries(this.store, { verbs: ROSTER_VERBS });
    const roster = rosterOf(joined.patch, entries);
    return { home: signerOf(joined), roster, hasLeft: joined !== own.at(-1) };
  }
}

export function bearsOnRoster({ verb }: Entry): boolean {
  return ROSTER_VERBS.includes(verb) || PIN_VERBS.includes(verb);
}

function decisivePart(membership: Membership | undefined): unknown {
  return membership && { ...membership, roster: { ...membership.roster, waiting: undefined } };
}
