import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { gapOf } from '../../common/abridged';

const LONGEST_LINE = 4000;
/** How much of each end of its output a fire keeps. */
const END_LENGTH = 2000;
/** A flood is read no faster than this, so that it holds up its own command and not the host. */
const CHARACTERS_PER_MS = 4000;

/** The lines of a stream in batches: without colours or blank ones, and none of them endless. */
export async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string[]> {
  let rest = '';
  for await (const chunk of chunks) {
    // A progress bar ends its lines with a carriage return alone.
    const lines = (rest + chunk).split(/[\r\n]/).map((line) => line.slice(0, LONGEST_LINE));
    rest = lines.pop() ?? '';
    yield tidy(lines);
    await sleep(chunk.length / CHARACTERS_PER_MS);
  }
  yield tidy([rest]);
}

/** Both ends of any number of lines, in bounded memory. */
export class Excerpt {
  #head = '';
  #tail = '';
  #length = 0;

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  get text(): string {
    const lost = this.#length - this.#head.length - this.#tail.length;
    const text = this.#head + (lost > 0 ? gapOf(lost) : '') + this.#tail;
    // A cut may have split a character, and half of one cannot be recorded.
    return text.replace(/\p{Surrogate}/gu, '');
  }

  add(lines: string[]): void {
    if (lines.length === 0) {
      return;
    }
    const text = (this.isEmpty ? '' : '\n') + lines.join('\n');
    const room = END_LENGTH - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-END_LENGTH);
    this.#length += text.length;
  }
}

function tidy(lines: string[]): string[] {
  return lines
    .map((line) => (line.includes('\u001b') ? stripVTControlCharacters(line) : line))
    .filter((line) => line.trim() !== '');
}
