import { foldAll, groupByArtifact } from '../../ledger/folds/fold';
import { isRewound, type Frontier } from '../../ledger/folds/frontier';
import { compare } from '../../ledger/folds/order';
import type { ShellRow } from '../../ledger/folds/rows';
import { shellFold } from '../../ledger/folds/shell';
import type { Ledger } from '../../ledger/ledger';
import { readFrontier } from '../../ledger/read-frontier';
import { readAll } from '../../ledger/reader';
import type { RoomParts } from '../parts';

/** The owner's `!` commands whose results go with a conversation's next prompt, oldest first. */
export async function dueResults({ ledger, state }: RoomParts, scope: string): Promise<ShellRow[]> {
  if (state.openShells.size > 0) {
    await state.caughtUp();
  }
  const frontier = await readFrontier(ledger.store, scope);
  const open = [...state.openShells.values()].filter((shell) => shell.scope === scope);
  return [...open, ...(await sentInVain(ledger, scope, frontier))]
    .filter(({ end, position }) => end?.outcome === 'exited' && !isRewound(frontier, position))
    .sort((a, b) => compare(a.position, b.position));
}

/** Those that have gone only with prompts that are rewound. */
async function sentInVain(
  { store, home }: Ledger,
  scope: string,
  frontier: Frontier,
): Promise<ShellRow[]> {
  if (frontier.rewound.length === 0) {
    return [];
  }
  const sendings = await readAll(store, { channel: scope, home, verbs: ['shell.attached'] });
  const artifacts = [...groupByArtifact(sendings)]
    .filter(([, records]) => records.every((record) => isRewound(frontier, record)))
    .map(([artifact]) => artifact);
  const records = artifacts.length > 0 ? await readAll(store, { home, artifacts }) : [];
  return [...groupByArtifact(records).values()].flatMap((own) => foldAll(shellFold, own) ?? []);
}
