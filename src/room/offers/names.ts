import { foldAll } from '../../ledger/folds/fold';
import { scopeFold } from '../../ledger/folds/roster';
import { signerOf } from '../../ledger/members/roles';
import { tidyName } from '../../ledger/members/wording';
import type { AgentNamer } from '../../ledger/offers/cards';
import { readAll } from '../../ledger/reader';
import type { Store } from '../../ledger/store';

/** Each by the latest word of its own home. */
export async function readAgentNamer(store: Store, agents: string[]): Promise<AgentNamer> {
  const artifacts = [...new Set(agents)].map((agent) => `agent:${agent}`);
  const records = await readAll(store, { artifacts, verbs: ['agent.identity'] });
  const names = new Map(
    records
      .filter((record) => record.verb === 'agent.identity')
      .map((record) => [`${signerOf(record)} ${record.patch.id}`, tidyName(record.patch.name)]),
  );
  return (home, agent) => names.get(`${home} ${agent}`);
}

/** Undefined unless that home has the conversation, which an edit only claims. */
export async function readTitle(
  store: Store,
  home: string,
  scope: string,
): Promise<string | undefined> {
  const records = await readAll(store, { artifacts: [`scope:${scope}`] });
  const own = records.filter((record) => signerOf(record) === home);
  return foldAll(scopeFold, own)?.title;
}
