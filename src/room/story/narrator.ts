import { oneLine } from '../../common/text';
import { describeCall } from '../../ledger/call-name';
import { nameOf } from '../../ledger/folds/actor';
import { groupByArtifact } from '../../ledger/folds/fold';
import { nameGuest } from '../../ledger/folds/guest-words';
import type { Row } from '../../ledger/folds/rows';
import { rowsOf } from '../../ledger/folds/transcript';
import { readAll } from '../../ledger/reader';
import { understand, type Entry, type Interaction } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { readAgentNames } from '../why/sources';
import { sentenceFor } from './sentences';

/** The verbs of records that are told with the rest of their call or reply. */
const PARTS = /^(tool\.|turn\.(said|thought|quoted)$)/;

/** Puts records into words, looking up what a record alone does not say. */
export class Narrator {
  /** The length of the longest name, to align columns by. */
  readonly nameWidth: number;
  readonly #store: Store;
  readonly #folder: string;
  readonly #names: Map<string, string>;
  #rows = new Map<string, Row | undefined>();

  private constructor(store: Store, folder: string, names: Map<string, string>) {
    this.#store = store;
    this.#folder = folder;
    this.#names = names;
    this.nameWidth = Math.max(...[...names.values()].map((name) => name.length));
  }

  static async load(store: Store, folder: string): Promise<Narrator> {
    const names = new Map(Object.entries({ owner: 'Owner', quipu: 'Quipu' }));
    for (const [id, name] of await readAgentNames(store)) {
      names.set(id, oneLine(name));
    }
    return new Narrator(store, folder, names);
  }

  /** Reads in one go what it needs to tell these entries, in place of what it read ahead before. */
  async readAhead(entries: Entry[]): Promise<void> {
    const parts = entries.filter(({ verb }) => PARTS.test(verb));
    const artifacts = [...new Set(parts.map(({ target }) => target.artifact))];
    const groups = groupByArtifact(await readAll(this.#store, { artifacts }));
    this.#rows = new Map(artifacts.map((each) => [each, rowsOf(groups.get(each) ?? [])[0]]));
  }

  nameOf(entry: Entry): string {
    const { actor, verb } = entry;
    const record = verb === 'channel.message' ? understand(entry) : undefined;
    const speaker = record?.verb === 'channel.message' ? record.patch.speaker : undefined;
    return speaker ? nameGuest(speaker) : (this.#names.get(nameOf(actor)) ?? oneLine(actor));
  }

  async titleOf(channel: string): Promise<string> {
    const record = (await readAll(this.#store, { channel, verbs: ['scope.titled'] })).at(-1);
    return oneLine(record?.verb === 'scope.titled' ? record.patch.title : channel);
  }

  async tell(entry: Entry): Promise<string> {
    const record = understand(entry);
    if (!record) {
      const loss = entry.erased ? 'its content is erased' : 'its content is gone';
      const reason = entry.patch === null ? loss : 'not understood by this version';
      return `(${entry.verb}: ${reason})`;
    }
    return sentenceFor(record, await this.#subjectOf(record), this.#folder);
  }

  /** Whether it only says that a denied call got no result, which goes without saying. */
  async followsDenial(entry: Entry): Promise<boolean> {
    if (entry.verb !== 'tool.abandoned' && entry.verb !== 'tool.executed') {
      return false;
    }
    const row = await this.wholeOf(entry);
    return row?.kind === 'tool' && row.status === 'denied';
  }

  /** The call or the reply that the entry is a part of, if any. */
  async wholeOf({ verb, target: { artifact } }: Entry): Promise<Row | undefined> {
    if (!PARTS.test(verb)) {
      return undefined;
    }
    return this.#rows.has(artifact)
      ? this.#rows.get(artifact)
      : rowsOf(await readAll(this.#store, { artifacts: [artifact] }))[0];
  }

  /** The whole of the reply, or the call, that a record is a part of; or the agent that it names. */
  async #subjectOf(record: Interaction): Promise<string> {
    const { verb, target } = record;
    if (verb === 'mail.sent' || verb === 'agent.removed') {
      const id = verb === 'mail.sent' ? record.patch.to : target.artifact.replace(/^agent:/, '');
      return this.#names.get(id) ?? id;
    }
    if (verb === 'inbox.noted') {
      return this.#names.get(record.patch.agent) ?? record.patch.agent;
    }
    if (!PARTS.test(verb)) {
      return '';
    }
    const row = await this.wholeOf(record);
    if (row?.kind === 'tool') {
      const call = describeCall(row.call, this.#folder);
      return verb === 'tool.requested' ? call : oneLine(call);
    }
    return row && 'text' in row ? row.text : target.artifact;
  }
}
