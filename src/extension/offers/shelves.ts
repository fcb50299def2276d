import type * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import type { Draft, OfferList, SharedConflict } from '../../room/offers/views';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';

/** A conflict between members, with what a ruling on it needs. */
export interface Contest {
  room: FolderRoom;
  path: string;
  conflict: SharedConflict;
}

/** What one shared room last told of its offers. */
export interface Shelf extends OfferList {
  room: FolderRoom;
  contests: Contest[];
  /** Why the lists are empty, if they could not be read. */
  failure?: string;
}

/** Keeps a shelf for each shared room of the window, and reads one only when its room says so. */
export class Shelves implements vscode.Disposable {
  readonly #changed = new Emitter<void>();
  readonly #reads = new Serial();
  readonly #listener: Disposable;
  #held = new Map<FolderRoom, { revision: string; shelf: Shelf }>();

  constructor(private readonly rooms: Rooms) {
    const follow = (): void => void this.#reads.run(() => this.#update());
    this.#listener = rooms.onDidChange(follow);
    follow();
  }

  get all(): Shelf[] {
    return [...this.#held.values()].map(({ shelf }) => shelf);
  }

  get contests(): Contest[] {
    return this.all.flatMap(({ contests }) => contests);
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  /** For what no revision tells of, such as a rule that no longer denies a file. */
  refresh(): Promise<void> {
    return this.#reads.run(() => this.#update({ isForced: true }));
  }

  dispose(): void {
    this.#listener.dispose();
  }

  async #update({ isForced = false } = {}): Promise<void> {
    const before = this.#held;
    const now: typeof before = new Map();
    for (const room of this.rooms.all.filter(({ view }) => view?.offers)) {
      const revision = `${room.view?.offers?.revision} ${canRule(room)}`;
      const held = before.get(room);
      const isCurrent = held?.revision === revision && !isForced;
      now.set(room, isCurrent ? held : { revision, shelf: await readShelf(room) });
    }
    if (now.size !== before.size || [...now].some(([room, held]) => before.get(room) !== held)) {
      this.#held = now;
      this.#changed.emit();
    }
  }
}

export function canRule({ view }: FolderRoom): boolean {
  return view?.offers?.canRule ?? false;
}

/** Undefined unless this machine has the draft. */
export function placeHere({ view }: FolderRoom, draft: Draft): Draft['places'][number] | undefined {
  return draft.places.find(({ home }) => home === view?.members?.me.home);
}

async function readShelf(room: FolderRoom): Promise<Shelf> {
  try {
    const client = await room.open();
    const list = await client.run({ type: 'listOffers' });
    const paths = list.contested.filter(({ conflicts }) => conflicts > 0).map(({ path }) => path);
    const { verdicts } = await client.run({ type: 'readVerdicts', paths });
    const contests = verdicts.flatMap(({ path, conflicts }) =>
      conflicts.map((conflict) => ({ room, path, conflict })),
    );
    return { ...list, room, contests };
  } catch (error) {
    const failure = `Cannot read the offers of ${room.folder.name}: ${messageOf(error)}`;
    return { room, offers: [], refused: [], contested: [], contests: [], failure };
  }
}
