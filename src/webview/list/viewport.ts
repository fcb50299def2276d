import { messageOf } from '../../common/errors';
import type { Position } from '../../ledger/folds/order';
import { errorStore } from '../state/panel';
import { Store } from '../state/store';
import { reaches } from '../state/transcript';
import { keyOf, type Address, type Item } from './items';
import { Layout } from './layout';
import { Mounted } from './mounted';
import type { Pages } from './pages';
import type { Place } from './places';

/** How far beyond each edge of the view items are mounted. */
const MARGIN_PX = 600;
const NEAR_TOP_PX = 1200;
const NEAR_END_PX = 2;

/**
 * Decides which items are mounted, and keeps the reader where they are.
 *
 * The truth is `place`, not the scroll offset: only the reader changes it, and after any other
 * change the offset is set to agree with it before the frame is painted. The content's height is
 * set here alone, so an offset that this class did not set is always the reader's doing.
 *
 * A virtual-list library would not do: the place is held by row and not by index, because rows
 * arrive above, below and between others, and the pieces of a reply share one article.
 */
export class Viewport {
  /** The items to render, in order. Call `settle` once they are in the page. */
  readonly shown = new Store<Item[]>([]);
  /** Absent while the view follows the end. */
  readonly place: Store<Place | undefined>;
  readonly #layout = new Layout();
  #mounted: Mounted | undefined;
  #earlierThan: Position | undefined;
  /** The index of each item in `shown`. */
  #indexes = new Map<string, number>();
  #last = { top: 0, height: 0 };
  #onSettled: (() => void)[] = [];

  constructor(
    private readonly pages: Pages,
    place: Place | undefined,
  ) {
    this.place = new Store(place);
  }

  /** Returns what undoes it. */
  attach(scroller: HTMLElement, content: HTMLElement): () => void {
    const mounted = new Mounted(scroller, content, () => {
      this.#align();
      // What is mounted in the midst of a resize would miss its own notice of one.
      requestAnimationFrame(() => this.#choose());
    });
    const onScroll = (): void => {
      if (this.#noteScroll()) {
        this.#choose();
      }
    };
    scroller.addEventListener('scroll', onScroll, { passive: true });
    this.#mounted = mounted;
    return () => {
      scroller.removeEventListener('scroll', onScroll);
      mounted.dispose();
      this.#mounted = undefined;
    };
  }

  setItems(items: Item[], earlierThan: Position | undefined): void {
    this.#noteScroll();
    this.#layout.setItems(items);
    this.#earlierThan = earlierThan;
    this.#choose({ mustRender: true });
  }

  settle(): void {
    this.#mounted?.refresh();
    this.#align();
    this.#choose();
  }

  /** Goes to the end, and stays there. */
  readonly follow = (): void => void this.goTo(undefined);

  /** Stops following, so that what is about to grow does so downwards. */
  hold(): void {
    this.#noteScroll();
    this.place.set(this.#placeAt(this.#last.top));
  }

  /** Loads what it takes, and resolves when the view is there. */
  goTo(place: Place | undefined): Promise<void> {
    this.#noteScroll();
    this.place.set(place);
    return new Promise((resolve) => {
      this.#onSettled.push(resolve);
      this.#choose({ mustRender: true });
    });
  }

  elementOf(address: Address): HTMLElement | undefined {
    return this.#mounted?.elementOf(keyOf(address));
  }

  /** Turns a scroll of the reader's into a place, and says whether there was one. */
  #noteScroll(): boolean {
    if (!this.#mounted) {
      return false;
    }
    const { scrollTop: top, clientHeight: height, scrollHeight } = this.#mounted.scroller;
    // The browser moves the offset by itself when the view changes size.
    if (top === this.#last.top || height !== this.#last.height || this.#indexes.size === 0) {
      return false;
    }
    this.#last = { top, height };
    this.place.set(scrollHeight - top - height <= NEAR_END_PX ? undefined : this.#placeAt(top));
    return true;
  }

  /** Prefers an item that is mounted, since the height of any other may be a guess. */
  #placeAt(top: number): Place | undefined {
    const layout = this.#layout;
    const first = layout.indexAt(top);
    const last = layout.indexAt(top + this.#last.height);
    const index =
      [...this.#indexes.values()].find((each) => each >= first && each <= last) ?? first;
    const item = layout.items[index];
    if (!item) {
      return undefined;
    }
    const { id, position, part } = item;
    return { id, position, part, offset: layout.topOf(index) - top };
  }

  /** The offset that agrees with the place, unless its row has yet to be loaded. */
  #wantedTop(height: number): number | undefined {
    const layout = this.#layout;
    const place = this.place.get();
    const end = Math.max(0, layout.height - height);
    if (!place) {
      return end;
    }
    const index = layout.indexOf(place);
    if (index === -1 && !reaches({ earlierThan: this.#earlierThan }, place.position)) {
      return undefined;
    }
    const top =
      index === -1 ? layout.topOf(layout.indexNear(place)) : layout.topOf(index) - place.offset;
    return Math.min(end, Math.max(0, top));
  }

  /** Measures what is mounted, spaces it out, and scrolls to the place. */
  #align(): void {
    const mounted = this.#mounted;
    if (!mounted) {
      return;
    }
    this.#noteScroll();
    const { scroller } = mounted;
    const height = scroller.clientHeight;
    // In a hidden page everything measures nothing.
    if (height > 0) {
      mounted.arrange(this.#layout, this.#indexes);
      const top = this.#wantedTop(height);
      if (top !== undefined && Math.abs(top - scroller.scrollTop) > 0.5) {
        scroller.scrollTop = top;
      }
    }
    this.#last = { top: scroller.scrollTop, height };
  }

  /** Asks for a render if other items are needed. If none are, the view has settled. */
  #choose({ mustRender = false } = {}): void {
    const { items } = this.#layout;
    if (!this.#mounted || items.length === 0) {
      return;
    }
    const height = this.#mounted.scroller.clientHeight;
    const top = this.#wantedTop(height);
    // Until the place is loaded the view stays as it is, which at first is empty.
    const isBlank = top === undefined && this.#indexes.size === 0;
    const indexes = isBlank ? this.#indexes : this.#needed(top ?? this.#last.top, height);
    const isSame =
      indexes.size === this.#indexes.size &&
      [...indexes.keys()].every((key) => this.#indexes.has(key));
    this.#indexes = indexes;
    if (mustRender || !isSame) {
      this.shown.set([...indexes.values()].flatMap((index) => items[index] ?? []));
    } else if (top === undefined) {
      this.#loadPlace();
    } else if (height > 0) {
      this.#arrive(top, height);
    }
  }

  #needed(top: number, height: number): Map<string, number> {
    const first = this.#layout.indexAt(top - MARGIN_PX);
    const last = this.#layout.indexAt(top + height + MARGIN_PX);
    const inUse = this.#mounted?.keysInUse();
    const needed = new Map<string, number>();
    this.#layout.items.forEach(({ key, isPinned }, index) => {
      if ((index >= first && index <= last) || isPinned || inUse?.includes(key)) {
        needed.set(key, index);
      }
    });
    return needed;
  }

  #arrive(top: number, height: number): void {
    const layout = this.#layout;
    const place = this.place.get();
    if (place) {
      const position = layout.items[layout.indexOf(place)]?.position;
      if (layout.height - top - height <= NEAR_END_PX) {
        this.place.set(undefined);
      } else if (top === 0 || position?.time !== place.position.time) {
        // A place that was not met exactly must not be met later by moving the reader.
        this.place.set(this.#placeAt(top));
      }
    }
    if (this.#earlierThan && top < NEAR_TOP_PX) {
      this.pages.loadOne().catch(showError);
    }
    this.#onSettled.splice(0).forEach((resolve) => resolve());
  }

  #loadPlace(): void {
    const place = this.place.get();
    if (place) {
      this.pages.loadBackTo(place.position).catch((error: unknown) => {
        showError(error);
        this.follow();
      });
    }
  }
}

function showError(error: unknown): void {
  errorStore.set(`Cannot load earlier messages. ${messageOf(error)}`);
}
