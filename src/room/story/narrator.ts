import { oneLine } from '../../common/text';
import { describeCall } from '../../ledger/call-name';
import { nameOf } from '../../ledger/folds/actor';
import type { Row } from '../../ledger/folds/rows';
import { rowsOf } from '../../ledger/folds/transcript';
import { readAll } from '../../ledger/reader';
import { understand, type Entry, type Interaction } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { readAgentNames } from '../why/sources';
import { sentenceFor } from './sentences';

/** Puts records into words, looking up what a record alone does not say. */
export class Narrator {
  /** The length of the longest name, to align columns by. */
  readonly nameWidth: number;
  readonly #store: Store;
  readonly #folder: string;
  readonly #names: Map<string, string>;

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

  nameOf({ actor }: Entry): string {
    return this.#names.get(nameOf(actor)) ?? oneLine(actor);
  }

  async titleOf(channel: string): Promise<string> {
    const record = (await readAll(this.#store, { channel, verbs: ['scope.titled'] })).at(-1);
    return oneLine(record?.verb === 'scope.titled' ? record.patch.title : channel);
  }

  async tell(entry: Entry): Promise<string> {
    const record = understand(entry);
    if (!record) {
      const reason =
        entry.patch === null ? 'its content is gone' : 'not understood by this version';
      return `(${entry.verb}: ${reason})`;
    }
    return sentenceFor(record, await this.#subjectOf(record), this.#folder);
  }

  /** Whether it only says that a denied call got no result, which goes without saying. */
  async followsDenial({ verb, target }: Entry): Promise<boolean> {
    if (verb !== 'tool.abandoned' && verb !== 'tool.executed') {
      return false;
    }
    const row = await this.#rowOf(target.artifact);
    return row?.kind === 'tool' && row.status === 'denied';
  }

  async #rowOf(artifact: string): Promise<Row | undefined> {
    return rowsOf(await readAll(this.#store, { artifacts: [artifact] }))[0];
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
    if (!/^(tool\.|turn\.(said|thought|quoted)$)/.test(verb)) {
      return '';
    }
    const row = await this.#rowOf(target.artifact);
    if (row?.kind === 'tool') {
      const call = describeCall(row.call, this.#folder);
      return verb === 'tool.requested' ? call : oneLine(call);
    }
    return row && 'text' in row ? row.text : target.artifact;
  }
}
