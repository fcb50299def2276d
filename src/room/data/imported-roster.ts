import type { AgentIdentity } from '../../ledger/agent';
import { homeOf } from '../../ledger/folds/actor';
import { foldAll } from '../../ledger/folds/fold';
import { isImportedFrom } from '../../ledger/folds/imported-actor';
import {
  agentFold,
  scopeFold,
  type AgentProfile,
  type ScopeState,
} from '../../ledger/folds/roster';
import type { Interaction } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';

/** They say what a conversation is. The others choose its mode, or make it the current one. */
const DESCRIBING_VERBS: Verb[] = ['scope.opened', 'scope.titled', 'scope.archived'];

/**
 * An agent that only imported records know. It counts as removed, so its conversations can be read
 * and nothing starts it until the owner restores it.
 */
export function importedAgent(records: Interaction[], home: string): AgentProfile | undefined {
  const imported = records.filter((record) => isRestorable(record, home));
  const agent = foldAll(agentFold, imported);
  if (!agent) {
    return undefined;
  }
  const isOurs = imported.every(({ actor }) => isImportedFrom(home, actor));
  const identity = isOurs ? agent.identity : withoutLaunchSettings(agent.identity);
  return { ...agent, identity, isRemoved: true, isImported: true };
}

/** A conversation that an imported record opened, with what the owner has done to it here since. */
export function importedScope(records: Interaction[], home: string): ScopeState | undefined {
  const own = records.filter(({ actor }) => homeOf(actor) === home);
  const imported = records.filter(
    (each) => isRestorable(each, home) && DESCRIBING_VERBS.includes(each.verb),
  );
  const scope = foldAll(scopeFold, [...imported, ...own]);
  const isEntered = own.some(({ verb }) => verb === 'scope.resumed');
  // Its origin may name a session. This one only has the agent primed from the ledger.
  return (
    scope && { ...scope, origin: { kind: 'import' }, enteredAt: isEntered ? scope.enteredAt : 0 }
  );
}

/** What was synced is a member's, and never runs here. This home's own backup stays an import. */
function isRestorable(record: Interaction, home: string): boolean {
  const { imported = false, synced, importedFirst = false, actor } = record;
  return synced ? importedFirst && isImportedFrom(home, actor) : imported;
}

/** Restoring an agent is one click, which must not run another home's commands, flags or prompts. */
function withoutLaunchSettings(identity: AgentIdentity): AgentIdentity {
  const { id, name, type, avatar, description, capabilities, cost, knot } = identity;
  return { id, name, type, avatar, description, capabilities, cost, knot };
}
