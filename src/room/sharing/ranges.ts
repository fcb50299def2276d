/** Both ends are included. */
export type Range = [first: number, last: number];

/** A set of whole numbers from 1, most of which lie side by side. */
export class Ranges {
  #list: Range[] = [];

  constructor(ranges: Range[] = []) {
    ranges.forEach((range) => this.add(range));
  }

  /** In order, with a gap between any two. */
  get list(): Range[] {
    return this.#list;
  }

  get size(): number {
    return this.#list.reduce((sum, [first, last]) => sum + last - first + 1, 0);
  }

  add([first, last]: Range): void {
    if (first > last) {
      return;
    }
    const before = this.#list.filter((range) => range[1] < first - 1);
    const after = this.#list.filter((range) => range[0] > last + 1);
    const touched = this.#list.slice(before.length, this.#list.length - after.length);
    const joined: Range = [
      Math.min(first, touched[0]?.[0] ?? first),
      Math.max(last, touched.at(-1)?.[1] ?? last),
    ];
    this.#list = [...before, joined, ...after];
  }

  /** The first run of numbers after `number` that it lacks. The last such run ends at Infinity. */
  gapAfter(number: number): Range {
    let first = number + 1;
    for (const range of this.#list) {
      if (range[0] > first) {
        return [first, range[0] - 1];
      }
      first = Math.max(first, range[1] + 1);
    }
    return [first, Infinity];
  }
}
