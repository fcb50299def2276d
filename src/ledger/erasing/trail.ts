import { fileArtifact } from '../files/patches';
import { ROOM_CHANNEL, understand, type Entry, type Hash, type Interaction } from '../record';
import { ERASED } from './needles';
import { wordsOf } from './words';

/** What an agent makes with one of Quipu's tools, from the words of the call that causes it. */
export const MADE_BY_CALL = [
  'knowledge.append',
  'knowledge.invalidate',
  'mail.sent',
  'status.set',
  'watch.armed',
];

/** A conversation has had all the words, as a fork has, or only those of notes and mail. */
export type Extent = 'all' | 'passed';

/** Follows some records through those that come after them, oldest first. */
export class Trail {
  /** The conversations that the words have reached. */
  readonly channels = new Map<string, Extent>();
  readonly #hashes = new Set<Hash>();
  /** Those of them that are about a tool call. */
  readonly #ofCalls = new Set<Hash>();
  readonly #artifacts = new Set<string>();
  readonly #words: Set<string>;
  /** Those of them that a note or mail has passed on. */
  readonly #passed = new Set<string>();

  constructor(siblings: Entry[], originals: Entry[]) {
    this.#words = new Set(originals.flatMap(wordsOf).filter(isLeft));
    siblings.forEach((entry) => this.#add(entry, 'all'));
  }

  leadsTo(entry: Entry): boolean {
    const record = understand(entry);
    if (!record) {
      return false;
    }
    this.#spreadTo(record);
    const isCopy = this.#isCopy(record);
    if (isCopy) {
      this.#add(entry, record.verb === 'channel.message' ? 'all' : 'passed');
    }
    return isCopy;
  }

  #isCopy(record: Interaction): boolean {
    if (MADE_BY_CALL.includes(record.verb) && isCausedBy(this.#ofCalls, record)) {
      return true;
    }
    const isCaused = isCausedBy(this.#hashes, record);
    const repeats = (words = this.#words): boolean =>
      wordsOf(record).some((text) => words.has(text));
    const extent = this.channels.get(record.channel);
    switch (record.verb) {
      case 'row.inherited':
        return isCaused;
      case 'scope.titled':
        return isCaused && record.role !== 'owner';
      case 'channel.message':
        return isCaused && repeats();
      case 'knowledge.append':
        return isCaused && this.#words.has(record.patch.body);
      case 'turn.prompted':
        return isCaused || extent === 'all'
          ? repeats()
          : extent === 'passed' && repeats(this.#passed);
      case 'session.started':
        return extent !== undefined && record.patch.primed !== undefined;
      case 'workspace.edit':
        return this.#artifacts.has(record.patch.call ?? '');
      case 'inbox.noted':
        return this.#artifacts.has(fileArtifact(record.patch.path));
      default:
        return false;
    }
  }

  /** Its conversation may go on from one that has the words, or be told of their note. */
  #spreadTo(record: Interaction): void {
    const origin = record.verb === 'scope.opened' ? record.patch.origin : undefined;
    const inherited = origin && 'scope' in origin ? this.channels.get(origin.scope) : undefined;
    if (inherited) {
      this.#reach(record.channel, inherited);
    } else if (record.verb === 'knowledge.told' && isCausedBy(this.#hashes, record)) {
      this.#reach(record.channel, 'passed');
    }
  }

  #add(entry: Entry, extent: Extent): void {
    const { hash, channel, target, verb } = entry;
    this.#hashes.add(hash);
    if (verb.startsWith('tool.')) {
      this.#ofCalls.add(hash);
    }
    this.#artifacts.add(target.artifact);
    if (channel !== ROOM_CHANNEL) {
      this.#reach(channel, extent);
    }
    // Its call has these only inside its input.
    const passed = passedBy(understand(entry));
    if (passed !== undefined && isLeft(passed)) {
      this.#words.add(passed);
      this.#passed.add(passed);
    }
  }

  #reach(channel: string, extent: Extent): void {
    if (this.channels.get(channel) !== 'all') {
      this.channels.set(channel, extent);
    }
  }
}

function passedBy(record: Interaction | undefined): string | undefined {
  if (record?.verb === 'knowledge.append') {
    return record.patch.body;
  }
  return record?.verb === 'mail.sent' ? record.patch.content : undefined;
}

function isLeft(text: string): boolean {
  return text !== '' && text !== ERASED;
}

function isCausedBy(hashes: Set<Hash>, { caused_by }: Interaction): boolean {
  return caused_by.some((cause) => hashes.has(cause));
}
