import { nameOf } from '../../ledger/folds/actor';
import { readLatest } from '../../ledger/reader';
import type { Entry } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { Cast } from '../story/cast';
import type { Sources } from './sources';

type Signed = Pick<Entry, 'actor' | 'synced'>;

/** What an answer calls those who appear in it. */
export class Names {
  private constructor(
    private readonly store: Store,
    private readonly cast: Cast,
  ) {}

  static async load({ store, owner }: Sources): Promise<Names> {
    return new Names(store, await Cast.load(store, owner));
  }

  /** A record's author. */
  of(record: Signed): string {
    return this.ofAgent(record, nameOf(record.actor));
  }

  /** An agent that the record names. */
  ofAgent(record: Signed, id: string): string {
    return this.cast.in(record, id);
  }

  async ofAgentIn(scope: string): Promise<string> {
    const record = await readLatest(this.store, { channel: scope, verbs: ['scope.opened'] });
    return record?.verb === 'scope.opened' ? this.ofAgent(record, record.patch.agent) : 'an agent';
  }
}
