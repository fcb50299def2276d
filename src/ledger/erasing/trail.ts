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

/** Follows some records through those that come after them, oldest first. */
export class Trail {
  /** The conversations that the words have reached. */
  readonly channels = new Set<string>();
  readonly #hashes = new Set<Hash>();
  /** Those of them that are about a tool call. */
  readonly #ofCalls = new Set<Hash>();
  readonly #artifacts = new Set<string>();
  readonly #words: Set<string>;

  constructor(siblings: Entry[], originals: Entry[]) {
    siblings.forEach((entry) => this.#add(entry));
    this.#words = new Set(originals.flatMap(wordsOf).filter((text) => text && text !== ERASED));
  }

  leadsTo(entry: Entry): boolean {
    const record = understand(entry);
    if (record && this.#spreadsTo(record)) {
      this.channels.add(entry.channel);
    }
    const isCopy = record !== undefined && this.#isCopy(record);
    if (isCopy) {
      this.#add(entry);
    }
    if (isCopy && record.verb === 'knowledge.append') {
      // Its call has the body only inside its input.
      this.#words.add(record.patch.body);
    }
    return isCopy;
  }

  #isCopy(record: Interaction): boolean {
    if (MADE_BY_CALL.includes(record.verb) && isCausedBy(this.#ofCalls, record)) {
      return true;
    }
    const isCaused = isCausedBy(this.#hashes, record);
    const repeats = (): boolean => wordsOf(record).some((text) => this.#words.has(text));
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
        return (isCaused || this.channels.has(record.channel)) && repeats();
      case 'session.started':
        return this.channels.has(record.channel) && record.patch.primed !== undefined;
      case 'workspace.edit':
        return this.#artifacts.has(record.patch.call ?? '');
      case 'inbox.noted':
        return this.#artifacts.has(fileArtifact(record.patch.path));
      default:
        return false;
    }
  }

  /** Whether its conversation goes on from one that has the words, or is told of their note. */
  #spreadsTo(record: Interaction): boolean {
    if (record.verb === 'knowledge.told') {
      return isCausedBy(this.#hashes, record);
    }
    const origin = record.verb === 'scope.opened' ? record.patch.origin : undefined;
    return origin !== undefined && 'scope' in origin && this.channels.has(origin.scope);
  }

  #add({ hash, channel, target, verb }: Entry): void {
    this.#hashes.add(hash);
    if (verb.startsWith('tool.')) {
      this.#ofCalls.add(hash);
    }
    this.#artifacts.add(target.artifact);
    if (channel !== ROOM_CHANNEL) {
      this.channels.add(channel);
    }
  }
}

function isCausedBy(hashes: Set<Hash>, { caused_by }: Interaction): boolean {
  return caused_by.some((cause) => hashes.has(cause));
}
