import { createHash, type Hash } from 'node:crypto';
import type { Watch } from '../../ledger/folds/watch';
import { sha256 } from '../../ledger/hash';
import type { Patch } from '../../ledger/verbs';
import type { WatchExit } from '../../ledger/watch-patches';
import { Matcher } from './matcher';
import { Excerpt, linesOf } from './output';

/** What is worth a fire. */
export type Finding = Omit<Patch<'watch.fired'>, 'name' | 'count'>;

/** What a shell answers when it cannot find a program, or cannot run it. */
const CANNOT_RUN = [126, 127];

/** Picks from a command's output what its watch fires on. */
export class Trigger {
  readonly #watch: Watch;
  readonly #matcher: Matcher | undefined;
  #picked = new Excerpt();
  /** All that the present run has printed. */
  #printed = new Excerpt();
  /** One for each stream of that run, since the two may interleave in any way. */
  #hashes: Hash[] = [];
  #lastLine: string | undefined;
  #digest: string | undefined;

  constructor(watch: Watch) {
    this.#watch = watch;
    this.#matcher = watch.pattern === undefined ? undefined : new Matcher(watch.pattern);
    this.#digest = watch.latest?.patch.digest;
  }

  /** Starts a pattern's thread, since output that is unread soon after its command's exit is lost. */
  async prepare(): Promise<void> {
    await this.#matcher?.filter([]);
  }

  /** Reads one stream of a run. `onPicked` says that `take` has something. */
  async read(
    chunks: AsyncIterable<string>,
    stop: AbortSignal,
    onPicked: () => void,
  ): Promise<void> {
    const hash = createHash('sha256');
    this.#hashes.push(hash);
    for await (const lines of linesOf(chunks)) {
      // What a command says as it is being ended is no news.
      if (lines.length > 0 && !stop.aborted) {
        hash.update(`${lines.join('\n')}\n`);
        this.#printed.add(lines);
        const picked = await this.#pick(lines);
        this.#picked.add(picked);
        if (picked.length > 0) {
          onPicked();
        }
      }
    }
  }

  /** The lines that were picked since the last time, if any. */
  take(): Finding | undefined {
    const picked = this.#picked;
    this.#picked = new Excerpt();
    const digest = this.#lastLine === undefined ? undefined : sha256(this.#lastLine);
    return picked.isEmpty ? undefined : { output: picked.text, digest };
  }

  /** The same at the end of a run, where a failure is news too: the agent would wait in vain. */
  endRun(exit: WatchExit): Finding | undefined {
    const { fireOn, everySeconds } = this.#watch;
    const output = this.#printed.text;
    const hashes = this.#hashes.map((hash) => hash.digest('hex'));
    this.#printed = new Excerpt();
    this.#hashes = [];
    const picked = this.take();

    if (fireOn === 'exit' || (isLastRun(this.#watch, exit) && exit.code !== 0)) {
      return { output: picked?.output ?? output, exit };
    }
    if (fireOn === 'change' && everySeconds) {
      const before = this.#digest;
      this.#digest = sha256(JSON.stringify([hashes, exit]));
      return this.#digest === before ? undefined : { output, exit, digest: this.#digest };
    }
    return picked;
  }

  async close(): Promise<void> {
    await this.#matcher?.close();
  }

  async #pick(lines: string[]): Promise<string[]> {
    const { fireOn, everySeconds } = this.#watch;
    if (this.#matcher) {
      return this.#matcher.filter(lines);
    }
    if (fireOn === 'change' && !everySeconds) {
      return lines.filter((line) => this.#isChange(line));
    }
    return fireOn === 'line' ? lines : [];
  }

  #isChange(line: string): boolean {
    const before = this.#lastLine;
    this.#lastLine = line;
    return before === undefined ? sha256(line) !== this.#digest : line !== before;
  }
}

/** A repeated command may fail for a while, as when a server is not up yet. */
export function isLastRun({ everySeconds }: Watch, { code }: WatchExit): boolean {
  return !everySeconds || CANNOT_RUN.includes(code ?? 0);
}
