import { oneLine } from '../../common/text';
import { describeCall } from '../../ledger/call-name';
import { groupByArtifact } from '../../ledger/folds/fold';
import type { Row } from '../../ledger/folds/rows';
import { rowsOf } from '../../ledger/folds/transcript';
import { readAll } from '../../ledger/reader';
import { claimOf, type Entry, type Interaction } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { standingMarks } from '../timeline/origin';
import type { Mark } from '../timeline/views';
import { Cast } from './cast';
import { sentenceFor } from './sentences';

/** The verbs of records that are told with the rest of their call or reply. */
const PARTS = /^(tool\.|turn\.(said|thought|quoted)$)/;

/** Puts records into words, looking up what a record alone does not say. */
export class Narrator {
  /** The length of the longest name, to align columns by. */
  readonly nameWidth: number;
  readonly #store: Store;
  readonly #folder: string;
  readonly #cast: Cast;
  #rows = new Map<string, Row | undefined>();

  private constructor(store: Store, folder: string, cast: Cast) {
    this.#store = store;
    this.#folder = folder;
    this.#cast = cast;
    this.nameWidth = cast.width;
  }

  static async load(store: Store, folder: string, cast = Cast.load(store)): Promise<Narrator> {
    return new Narrator(store, folder, await cast);
  }

  /** Those that a sentence may have though its record has only an id. */
  get names(): string[] {
    return this.#cast.names;
  }

  /** Reads in one go what it needs to tell these entries, in place of what it read ahead before. */
  async readAhead(entries: Entry[]): Promise<void> {
    const parts = entries.filter(({ verb }) => PARTS.test(verb));
    const artifacts = [...new Set(parts.map(({ target }) => target.artifact))];
    const groups = groupByArtifact(await readAll(this.#store, { artifacts }));
    this.#rows = new Map(artifacts.map((each) => [each, rowsOf(groups.get(each) ?? [])[0]]));
  }

  nameOf(entry: Entry): string {
    return this.#cast.authorOf(entry);
  }

  /** Whoever tells an entry must show these with it: an unverified one is told as it claims to be. */
  marksOf(entry: Entry): Mark[] {
    return standingMarks(entry, this.#cast.roster);
  }

  async titleOf(channel: string): Promise<string> {
    const record = (await readAll(this.#store, { channel, verbs: ['scope.titled'] })).at(-1);
    return oneLine(record?.verb === 'scope.titled' ? record.patch.title : channel);
  }

  async tell(entry: Entry): Promise<string> {
    const record = claimOf(entry);
    if (!record) {
      const loss = entry.erased ? 'its content is erased' : 'its content is gone';
      const reason = entry.patch === null ? loss : 'not understood by this version';
      return `(${entry.verb}: ${reason})`;
    }
    const { roster } = this.#cast;
    // Machines that begin at once each record a founding, and the database keeps one.
    if (
      record.verb === 'sharing.founded' &&
      record.patch.room === roster?.room &&
      record.hash !== roster.founding
    ) {
      return `tries to found the shared room ${roster.room}`;
    }
    return sentenceFor(record, await this.#subjectOf(record, entry), this.#folder);
  }

  /** Whether it only says that a denied call got no result, which goes without saying. */
  async followsDenial(entry: Entry): Promise<boolean> {
    if (entry.unverified || (entry.verb !== 'tool.abandoned' && entry.verb !== 'tool.executed')) {
      return false;
    }
    const row = await this.wholeOf(entry);
    return row?.kind === 'tool' && row.status === 'denied';
  }

  /** The call or the reply that the entry is a part of, if any. */
  async wholeOf(entry: Entry): Promise<Row | undefined> {
    const { artifact } = entry.target;
    if (!PARTS.test(entry.verb)) {
      return undefined;
    }
    // Unverified words and calls are no part of anything: what they bring is all that they say.
    if (entry.unverified && /^(turn\.|tool\.requested$)/.test(entry.verb)) {
      return rowsOf([claimOf(entry) ?? []].flat())[0];
    }
    return this.#rows.has(artifact)
      ? this.#rows.get(artifact)
      : rowsOf(await readAll(this.#store, { artifacts: [artifact] }))[0];
  }

  /** The whole of the reply, or the call, that a record is a part of; or the agent that it names. */
  async #subjectOf(record: Interaction, entry: Entry): Promise<string> {
    const { verb, target } = record;
    if (verb === 'mail.sent' || (verb.startsWith('agent.') && verb !== 'agent.identity')) {
      const id = verb === 'mail.sent' ? record.patch.to : target.artifact.replace(/^agent:/, '');
      return this.#cast.in(entry, id);
    }
    if (verb === 'inbox.noted') {
      return this.#cast.in(entry, record.patch.agent);
    }
    if (!PARTS.test(verb)) {
      return '';
    }
    if (entry.unverified && 'offset' in record.patch) {
      return record.patch.text;
    }
    const row = await this.wholeOf(entry);
    if (row?.kind === 'tool') {
      const call = describeCall(row.call, this.#folder);
      return verb === 'tool.requested' ? call : oneLine(call);
    }
    return row && 'text' in row ? row.text : target.artifact;
  }
}
