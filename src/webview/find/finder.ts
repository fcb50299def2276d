import { messageOf } from '../../common/errors';
import { patternFor } from '../../common/sought';
import { isHidden, keyOf } from '../list/items';
import type { Reader } from '../list/reader';
import { openRow } from '../state/disclosure';
import { ask } from '../state/host';
import { errorStore, transcriptStore } from '../state/panel';
import { Store } from '../state/store';
import { scrollToMatch, type Spot } from './highlights';
import { matchesOf, MOST_MATCHES, placeAmong, type Match } from './matches';

export interface FindState {
  isOpen: boolean;
  /** Counts the times that the field was asked to take the focus. */
  openings: number;
  text: string;
  /** The last answer, which may be to an earlier text. */
  found?: Found;
  spot?: Spot;
}

export interface Found {
  text: string;
  /** Newest first. */
  matches: Match[];
  hasMore: boolean;
  index: number;
}

type RowAddress = Pick<Match, 'id' | 'position'>;

const MOST_ROWS = 1000;
/** A search reads the whole conversation, so it waits for a pause. */
const TYPING_PAUSE_MS = 150;
const STREAMING_PAUSE_MS = 500;

/** Find, within one conversation. It asks the room, so rows count that the page never loaded. */
export class Finder {
  readonly state = new Store<FindState>({ isOpen: false, openings: 0, text: '' });
  #timer: number | undefined;
  #searching: Promise<unknown> | undefined;
  #returnTo: Element | null = null;

  constructor(private readonly reader: Reader) {}

  open(): void {
    const { isOpen, text } = this.state.get();
    this.#show();
    if (!isOpen) {
      this.#run(this.#search(text));
    }
  }

  openOn(text: string, row: RowAddress): void {
    this.#show();
    this.#update({ text });
    this.#run(this.#search(text, row));
  }

  /** Gives the focus back to where it was. Says whether that is still there. */
  close(): boolean {
    this.cancel();
    this.#update({ isOpen: false, found: undefined, spot: undefined });
    if (this.#returnTo instanceof HTMLElement) {
      this.#returnTo.focus({ preventScroll: true });
    }
    return document.activeElement === this.#returnTo;
  }

  cancel(): void {
    window.clearTimeout(this.#timer);
  }

  type(text: string): void {
    this.#update({ text });
    this.#searchAfter(TYPING_PAUSE_MS);
  }

  /** Counts again after the conversation has changed, and leaves the reader where they are. */
  refresh(): void {
    const { text, found } = this.state.get();
    if (found?.text === text) {
      this.#searchAfter(STREAMING_PAUSE_MS);
    }
  }

  /** 1 goes to an older match, and -1 to a newer one. */
  step(by: 1 | -1): void {
    const { text, found } = this.state.get();
    if (found?.text !== text) {
      this.#run(this.#search(text));
    } else if (found.matches.length > 0) {
      const index = (found.index + by + found.matches.length) % found.matches.length;
      this.#update({ found: { ...found, index } });
      this.#run(this.#goToCurrent());
    }
  }

  #show(): void {
    const { isOpen, openings } = this.state.get();
    if (!isOpen) {
      this.#returnTo = document.activeElement;
    }
    this.#update({ isOpen: true, openings: openings + 1 });
  }

  #searchAfter(delay: number): void {
    this.cancel();
    this.#timer = window.setTimeout(() => this.#run(this.#search(this.state.get().text)), delay);
  }

  async #search(text: string, row?: RowAddress): Promise<void> {
    this.cancel();
    // A search cannot be called off, so those for texts that were typed over must never start.
    await Promise.allSettled([this.#searching]);
    if (!this.#seeks(text)) {
      return;
    }
    const answer = ask({ type: 'search', scope: this.reader.scope, text, limit: MOST_ROWS });
    this.#searching = answer;
    const { hits, hasMore: hasMoreRows } = await answer;
    if (!this.#seeks(text)) {
      return;
    }
    const now = this.state.get();
    const rows = transcriptStore.get()?.rows ?? [];
    const hidden = new Set(rows.filter(isHidden).map(({ id }) => id));
    const matches = matchesOf(hits.filter(({ id }) => !hidden.has(id)));
    const hasMore = hasMoreRows || matches.length === MOST_MATCHES;
    const before = now.found?.text === text ? now.found : undefined;
    const wanted = row ? { id: row.id, ordinal: 0 } : before?.matches[before.index];
    const index = matches.findIndex(
      ({ id, ordinal }) => id === wanted?.id && ordinal === wanted.ordinal,
    );
    this.#update({ found: { text, matches, hasMore, index: Math.max(0, index) } });
    if (row && index === -1) {
      await this.reader.reveal({ id: row.id, position: row.position, part: 0 });
    } else if (row || !before) {
      await this.#goToCurrent();
    }
  }

  #seeks(text: string): boolean {
    const now = this.state.get();
    return now.isOpen && now.text === text;
  }

  async #goToCurrent(): Promise<void> {
    const { found } = this.state.get();
    const match = found?.matches[found.index];
    if (!found || !match) {
      return;
    }
    const { id, position } = match;
    await this.reader.pages.loadBackTo(position);
    if (this.state.get().found !== found) {
      return;
    }
    const pattern = patternFor(found.text);
    const row = transcriptStore.get()?.rows.findLast((each) => each.id === id);
    const { part, ordinal } =
      row?.kind === 'reply'
        ? placeAmong(this.reader.items.piecesOf(row), pattern, match.ordinal)
        : { part: 0, ordinal: match.ordinal };
    const isShown = match.inWholeOutput === undefined;
    this.#update({ spot: isShown ? { key: keyOf({ id, part }), ordinal } : undefined });
    const { viewport } = this.reader;
    viewport.hold();
    openRow(id);
    // Staying put waits for the row to open.
    await viewport.goTo(viewport.place.get());
    const address = { id, position, part };
    const element = viewport.elementOf(address) ?? (await this.reader.reveal(address));
    if (element && !(isShown && scrollToMatch(element, pattern, ordinal))) {
      await this.reader.reveal(address);
    }
  }

  #update(patch: Partial<FindState>): void {
    this.state.set({ ...this.state.get(), ...patch });
  }

  #run(work: Promise<void>): void {
    work.catch((error: unknown) => errorStore.set(`Cannot search. ${messageOf(error)}`));
  }
}
