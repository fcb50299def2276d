import { patternFor } from '../../common/sought';
import { shorten } from '../../ledger/call-name';
import { nameOf } from '../../ledger/folds/actor';
import { claimOf, understand, type Entry, type Hash, type Interaction } from '../../ledger/record';
import { joinSpans, type Span } from '../../ledger/spans';
import { readBuildFacts } from '../build-facts';
import { isRoutine, isTyped } from '../story/bookkeeping';
import { whereabouts } from '../story/whereabouts';
import type { TimelineFilter } from './commands';
import { kindOf } from './kinds';
import { scopeOf, type Teller } from './teller';
import { wordsOf } from './words';

/** Typing that pauses for longer than this is told again. */
const PAUSE_MS = 5 * 60_000;
/** Fewer digits could be a word. */
const HASH_START = /^[0-9a-f]{7,64}$/i;
/** Far more than share seven digits. */
const MOST_NAMED = 100;

interface Candidate {
  entry: Entry;
  record: Interaction | undefined;
}

/** Decides which records a filter lets through. No answer depends on where a page begins. */
export class Sieve {
  /** Finds the filter's text. */
  readonly pattern: RegExp | undefined;
  readonly #text: string;
  readonly #file: string;
  readonly #filePattern: RegExp | undefined;

  constructor(
    private readonly teller: Teller,
    private readonly filter: TimelineFilter,
  ) {
    const given = shorten(filter.file?.trim() ?? '', teller.source.folder);
    this.#file = given.replaceAll('\\', '/').replace(/^\.\//, '');
    this.#text = filter.text?.trim() ?? '';
    this.pattern = this.#text ? patternFor(this.#text) : undefined;
    this.#filePattern = this.#file ? patternFor(this.#file) : undefined;
  }

  /** Outside these nothing passes. Undefined if a record of any time may. */
  async spans(): Promise<Span[] | undefined> {
    const { narrator, source } = this.teller;
    const { storyWords } = await readBuildFacts(source.dist);
    const added = [storyWords, ...narrator.names].join(' ');
    const spans = await whereabouts(source.store, [this.#text, this.#file], added);
    if (!spans || !HASH_START.test(this.#text)) {
      return spans;
    }
    const hashes = await source.store.complete(this.#text.toLowerCase(), MOST_NAMED);
    const named = await source.store.get(hashes);
    return joinSpans([...spans, ...named.map(({ time }): Span => [time, time])]);
  }

  /** Keeps their order. The narrator has then read ahead for them. */
  async sift(entries: Entry[]): Promise<Entry[]> {
    const all = entries.map((entry) => ({ entry, record: claimOf(entry) }));
    const likely = await keep(all, (each) => this.#mayPass(each));
    await this.teller.narrator.readAhead(likely.map(({ entry }) => entry));
    const repeats = this.filter.withBookkeeping ? new Set() : await this.#typingOn(likely);
    const fresh = likely.filter(({ entry }) => !repeats.has(entry.hash));
    return (await keep(fresh, (each) => this.#passes(each))).map(({ entry }) => entry);
  }

  /** The tests that need nothing else of the record's artifact. */
  async #mayPass({ entry, record }: Candidate): Promise<boolean> {
    const { kind, agent, withBookkeeping } = this.filter;
    if (kind !== undefined && kindOf(entry) !== kind) {
      return false;
    }
    // No record of the story holds what the owner's own command has printed.
    const isSearched = this.pattern !== undefined && entry.verb === 'shell.printed';
    if (!withBookkeeping && isRoutine(entry) && !isSearched && !this.#isNamed(entry)) {
      return false;
    }
    return (
      agent === undefined ||
      nameOf(entry.actor) === agent ||
      (record?.verb === 'mail.sent' && record.patch.to === agent) ||
      (await this.teller.agentIn(scopeOf(entry, record))) === agent
    );
  }

  async #passes({ entry, record }: Candidate): Promise<boolean> {
    const { narrator } = this.teller;
    const files = this.#filePattern ? await this.teller.filesOf(entry, record) : [];
    if (!holds(files, this.#filePattern)) {
      return false;
    }
    if (this.#isNamed(entry)) {
      return true;
    }
    if (!this.filter.withBookkeeping && (await narrator.followsDenial(entry))) {
      return false;
    }
    const words = this.pattern ? Object.values(await wordsOf(narrator, entry, record)) : [];
    return holds(words, this.pattern);
  }

  /** Whoever asks for a record by its hash or verb wants it, even if it is bookkeeping. */
  #isNamed({ hash, verb }: Entry): boolean {
    const text = this.#text.toLowerCase();
    return text === verb || (HASH_START.test(text) && hash.startsWith(text));
  }

  /** With auto save the owner makes an edit every few seconds, of which the story has the first. */
  async #typingOn(candidates: Candidate[]): Promise<Set<Hash>> {
    const typed = candidates
      .filter(({ entry, record }) => isTyped(record) && !entry.unverified && !this.#isNamed(entry))
      .map(({ entry }) => entry);
    const causes = await this.teller.source.store.get(typed.flatMap(({ caused_by }) => caused_by));
    const times = new Map(
      causes.filter((cause) => isTyped(understand(cause))).map(({ hash, time }) => [hash, time]),
    );
    const goesOn = ({ caused_by, time }: Entry): boolean =>
      caused_by.some((cause) => time - (times.get(cause) ?? -Infinity) < PAUSE_MS);
    return new Set(typed.filter(goesOn).map(({ hash }) => hash));
  }
}

function holds(texts: string[], pattern: RegExp | undefined): boolean {
  return !pattern || texts.some((text) => text.normalize().search(pattern) >= 0);
}

async function keep<Each>(all: Each[], test: (each: Each) => Promise<boolean>): Promise<Each[]> {
  const verdicts = await Promise.all(all.map(test));
  return all.filter((_, index) => verdicts[index]);
}
