import { groupBy } from '../../common/group-by';
import { homeOf } from '../../ledger/folds/actor';
import { foldAll } from '../../ledger/folds/fold';
import { rememberedFold, RULE_VERBS, type RememberedRule } from '../../ledger/folds/permissions';
import {
  agentFold,
  orderFold,
  scopeFold,
  type AgentProfile,
  type ScopeState,
} from '../../ledger/folds/roster';
import type { Ledger } from '../../ledger/ledger';
import { readEntries } from '../../ledger/reader';
import { understand, type Entry, type Interaction } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';
import { importedAgent, importedScope } from '../data/imported-roster';

export const STANDING_VERBS: Verb[] = [
  'agent.identity',
  'agent.removed',
  'agent.deactivated',
  'agent.reactivated',
  'roster.ordered',
  'scope.opened',
  'scope.resumed',
  'scope.titled',
  'scope.archived',
  'scope.configured',
  ...RULE_VERBS,
];

/** What one artifact says of the things that never end: agents, conversations and rules. */
export interface Standing {
  artifact: string;
  agent?: AgentProfile;
  scope?: ScopeState;
  order?: string[];
  rule?: RememberedRule;
  hasImport?: true;
}

export interface ListedStanding extends Standing {
  /** The time of its first record. */
  since: number;
  /** It can change without a new record of its own, so it is folded at every opening. */
  isUnsettled?: true;
}

export function standingOf(artifact: string, all: Interaction[], home: string): Standing {
  const records = all.filter((record) => homeOf(record.actor) === home);
  return {
    artifact,
    agent: foldAll(agentFold, records) ?? importedAgent(all, home),
    scope: foldAll(scopeFold, records) ?? importedScope(all, home),
    order: foldAll(orderFold, records),
    rule: foldAll(rememberedFold, records),
    hasImport:
      all.some((each) => STANDING_VERBS.includes(each.verb) && isImport(each)) || undefined,
  };
}

/** Oldest first. With `known`, it reads only the artifacts that the `arrivals` since then are on. */
export async function readStandings(
  { store, home }: Ledger,
  known: ListedStanding[] | undefined,
  arrivals: Entry[],
): Promise<ListedStanding[]> {
  const due = new Set([
    ...(known ?? []).filter(({ isUnsettled }) => isUnsettled).map(({ artifact }) => artifact),
    ...arrivals.filter(isStandingHere).map(({ target }) => target.artifact),
  ]);
  if (known && due.size === 0) {
    return known;
  }
  const read = await readEntries(store, { verbs: STANDING_VERBS, artifacts: known && [...due] });
  const groups = groupBy(read.filter(isStandingHere), ({ target }) => target.artifact);
  const folded = [...groups].map(([artifact, entries]): ListedStanding => {
    const records = entries.flatMap((entry) => understand(entry) ?? []);
    return {
      ...standingOf(artifact, records, home),
      since: entries[0]?.time ?? 0,
      // The roster says whose a synced import is.
      isUnsettled: entries.some((each) => each.importedFirst ?? lacksPatch(each)) || undefined,
    };
  });
  return [...(known ?? []).filter(({ artifact }) => !due.has(artifact)), ...folded].sort(
    (a, b) => a.since - b.since || (a.artifact < b.artifact ? -1 : 1),
  );
}

/** Its patch's file may be restored. */
export function lacksPatch({ patch, erased }: Entry): boolean {
  return patch === null && !erased;
}

/** What is only synced is a member's, and `Peers` has it. */
function isStandingHere(entry: Entry): boolean {
  return STANDING_VERBS.includes(entry.verb as Verb) && (!entry.synced || isImport(entry));
}

function isImport({ imported, synced, importedFirst }: Entry): boolean {
  return (synced ? importedFirst : imported) === true;
}
