import { compare } from '../../ledger/folds/order';
import { keyOf, type Address, type Item } from './items';

/** Where each item lies. Heights go by key, so items can arrive anywhere in the list. */
export class Layout {
  readonly #heights = new Map<string, number>();
  #items: Item[] = [];
  /** The top of each item, then the bottom of the last. Absent when it is out of date. */
  #tops: Float64Array | undefined;

  get items(): Item[] {
    return this.#items;
  }

  get height(): number {
    return this.topOf(this.#items.length);
  }

  setItems(items: Item[]): void {
    this.#items = items;
    this.#tops = undefined;
  }

  setHeight(key: string, height: number): void {
    if (this.#heights.get(key) !== height) {
      this.#heights.set(key, height);
      this.#tops = undefined;
    }
  }

  topOf(index: number): number {
    this.#tops ??= this.#addUp();
    return this.#tops[index] ?? 0;
  }

  /** The item that covers an offset, or the nearest one. */
  indexAt(offset: number): number {
    let low = 0;
    let high = this.#items.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.topOf(middle) <= offset) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** -1 if the item is not in the list. */
  indexOf(address: Address): number {
    const key = keyOf(address);
    return this.#items.findLastIndex((item) => item.key === key);
  }

  /** The item that stands where a missing one would. */
  indexNear({ position }: Address): number {
    return this.#items.findIndex((item) => compare(item.position, position) >= 0);
  }

  #addUp(): Float64Array {
    const tops = new Float64Array(this.#items.length + 1);
    let bottom = 0;
    this.#items.forEach(({ key, estimate }, index) => {
      bottom += this.#heights.get(key) ?? estimate;
      tops[index + 1] = bottom;
    });
    return tops;
  }
}
