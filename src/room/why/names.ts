import { nameOf } from '../../ledger/folds/actor';
import { readLatest } from '../../ledger/reader';
import type { Store } from '../../ledger/store';
import { OWNER, QUIPU } from '../authors';
import { readAgentNames, type Sources } from './sources';

/** What an answer calls those who appear in it. */
export class Names {
  private constructor(
    private readonly store: Store,
    private readonly byId: Map<string, string>,
  ) {}

  static async load({ store, owner }: Sources): Promise<Names> {
    const byId = await readAgentNames(store);
    return new Names(store, byId.set(OWNER.name, owner).set(QUIPU.name, 'Quipu'));
  }

  of(actor: string): string {
    return this.ofAgent(nameOf(actor));
  }

  ofAgent(id: string): string {
    return this.byId.get(id) ?? id;
  }

  async ofAgentIn(scope: string): Promise<string> {
    const record = await readLatest(this.store, { channel: scope, verbs: ['scope.opened'] });
    return record?.verb === 'scope.opened' ? this.ofAgent(record.patch.agent) : 'an agent';
  }
}
