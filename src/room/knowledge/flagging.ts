import { compare, positionOf } from '../../ledger/folds/order';
import type { Row } from '../../ledger/folds/rows';
import { addFlags, restsOn } from '../../ledger/knowledge/flags';
import { readHearing } from '../../ledger/knowledge/hearing';
import type { Ledger } from '../../ledger/ledger';
import { readAll } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import type { Knowledge } from './knowledge';

interface Sources {
  ledger: Ledger;
  knowledge: Knowledge;
}

/** Adds the ⚠️ flags to rows of a conversation. It reads nothing unless some note is stale. */
export async function withFlags(sources: Sources, scope: string, rows: Row[]): Promise<Row[]> {
  if (!rows.some(({ kind }) => kind === 'ending')) {
    return rows;
  }
  const { flags } = await sources.knowledge.current();
  return flags.size > 0
    ? addFlags(rows, await readHearing(sources.ledger.store, scope), flags)
    : rows;
}

/** The last record of each turn whose reply rests on one of the notes. */
export async function endsRestingOn(
  { store }: Ledger,
  scope: string,
  ids: string[],
): Promise<Interaction[]> {
  if (ids.length === 0) {
    return [];
  }
  const hearing = await readHearing(store, scope);
  const [first] = ids.flatMap((id) => hearing.mentions.get(id)?.[0]?.position ?? []).sort(compare);
  if (!first) {
    return [];
  }
  const verbs = ['turn.replied', 'turn.ended'];
  const ends = await readAll(store, { channel: scope, verbs, after: positionOf(first) });
  return ends.filter((end) =>
    ids.some((id) => restsOn({ turn: end.target.artifact, position: end }, id, hearing)),
  );
}
