const LINE_COUNT = 5000;
/** Prime, so that edits go all over the file and come to each line in turn. */
const STRIDE = 1237;

/** A file of 5,000 lines as it should be, and the scripted agent's steps that change it. */
export class Source {
  readonly lines = Array.from({ length: LINE_COUNT }, (_, index) => lineAt(index, 0));
  #editCount = 0;

  constructor(readonly name: string) {}

  get text(): string {
    return this.lines.join('');
  }

  /** Replaces one line, as an edit tool does. */
  replace(): string {
    const { index, old } = this.#change();
    return `replace ${this.name} ${JSON.stringify([old, this.lines[index]])}`;
  }

  /** Writes all of the file from an earlier copy of its lines, with one of them changed. */
  writeFrom(copy: string[]): string {
    const { index, line } = this.#change();
    return `put ${this.name} ${JSON.stringify(copy.with(index, line).join(''))}`;
  }

  #change(): { index: number; old: string | undefined; line: string } {
    const index = (++this.#editCount * STRIDE) % LINE_COUNT;
    const [old, line] = [this.lines[index], lineAt(index, this.#editCount)];
    this.lines[index] = line;
    return { index, old, line };
  }
}

function lineAt(index: number, version: number): string {
  return `export const value${index} = compute(${index}, ${version});\n`;
}
