import { remembered } from '../../common/remembered';
import { oneLine, printable, withoutCarriageReturns } from '../../common/text';
import { shorten } from '../../ledger/call-name';
import { homeOf } from '../../ledger/folds/actor';
import { shortFingerprint } from '../../ledger/members/wording';
import { readAll } from '../../ledger/reader';
import { claimOf, ROOM_CHANNEL, type Entry, type Interaction } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { isRoutine } from '../story/bookkeeping';
import type { Cast } from '../story/cast';
import { Narrator } from '../story/narrator';
import { kindOf } from './kinds';
import { pathsOf } from './paths';
import type { Mark, ToldRecord } from './views';
import { wordsOf } from './words';

/** All that the timeline is read from. */
export interface TimelineSource {
  store: Store;
  folder: string;
  dist: string;
  /** The fingerprint of this home. Records of any other are imported or synced. */
  home: string;
  cast: () => Promise<Cast>;
}

const ERASED: Mark = {
  name: 'erased',
  reason: 'Its content was erased, or is missing from the ledger’s folder.',
};
const UNKNOWN: Mark = { name: 'unknown', reason: 'This version of Quipu does not understand it.' };
const IMPORTED: Mark = {
  name: 'imported',
  reason: 'It was made in another room or installation of Quipu, so it decides nothing here.',
};

/** Makes the narrator's sentences into plain data, for the length of one command. */
export class Teller {
  /** The id of a conversation's agent. */
  readonly agentIn = remembered(async (channel: string) => {
    const [record] = await readAll(this.source.store, { channel, verbs: ['scope.opened'] });
    return record?.verb === 'scope.opened' ? record.patch.agent : undefined;
  });
  readonly #titleOf = remembered((channel: string) => this.narrator.titleOf(channel));

  private constructor(
    readonly source: TimelineSource,
    readonly narrator: Narrator,
  ) {}

  static async load(source: TimelineSource): Promise<Teller> {
    return new Teller(source, await Narrator.load(source.store, source.folder, source.cast()));
  }

  async tell(entry: Entry): Promise<ToldRecord> {
    const { hash, time, actor, verb } = entry;
    const record = claimOf(entry);
    const { deed, quote } = await wordsOf(this.narrator, entry, record);
    const home = homeOf(actor);
    const isForeign = !entry.synced && home !== this.source.home;
    const origin = isForeign ? ` (${shortFingerprint(home)})` : '';
    const lack = entry.patch === null ? ERASED : UNKNOWN;
    return {
      hash,
      time,
      actor,
      name: printable(this.narrator.nameOf(entry) + origin),
      verb: printable(oneLine(verb)),
      kind: kindOf(entry),
      deed: tidy(deed),
      quote: tidy(quote),
      conversation: await this.#conversationOf(scopeOf(entry, record)),
      isBookkeeping: isRoutine(entry),
      marks: [
        ...(record && !entry.erased ? [] : [lack]),
        ...(isForeign || (entry.imported && !entry.synced) ? [IMPORTED] : []),
        ...this.narrator.marksOf(entry),
      ],
    };
  }

  /** Relative to the room's folder where they lie in it, with forward slashes. */
  async filesOf(entry: Entry, record: Interaction | undefined): Promise<string[]> {
    const paths = pathsOf(entry, record, await this.narrator.wholeOf(entry));
    const names = paths.map((path) => shorten(path, this.source.folder).replaceAll('\\', '/'));
    return [...new Set(names)];
  }

  async #conversationOf(scope: string): Promise<ToldRecord['conversation']> {
    if (scope === ROOM_CHANNEL) {
      return undefined;
    }
    const title = await this.#titleOf(scope);
    return { scope, title: title === scope ? 'Untitled conversation' : printable(title) };
  }
}

/** Files and runs belong to the room, but an agent's edit and a run's end are of its conversation. */
export function scopeOf({ channel }: Entry, record: Interaction | undefined): string {
  const isPlaced = record?.verb === 'workspace.edit' || record?.verb === 'run.ended';
  return (isPlaced ? record.patch.scope : undefined) ?? channel;
}

function tidy(text: string): string {
  return printable(withoutCarriageReturns(text)).trim();
}
