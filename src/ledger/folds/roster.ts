import type { AgentIdentity } from '../agent';
import type { Hash } from '../record';
import type { Patch } from '../verbs';
import { isByItsOwner } from './actor';
import type { Fold } from './fold';
import { positionOf, type Position } from './order';

export interface AgentProfile {
  identity: AgentIdentity;
  /** Where it was added. */
  position: Position;
  /** Its latest record. */
  head: Hash;
  /** When its folder, type or persona last changed. It does not go on by itself from before then. */
  freshSince: number;
  isRemoved: boolean;
  /** The owner has stopped it, so it does not start with its room although it is active. */
  isDeactivated?: boolean;
  /** Only imported records know it, so it counts as removed. */
  isImported?: boolean;
}

export interface ScopeState extends Patch<'scope.opened'> {
  scope: string;
  title?: string;
  /** The owner chose the title, so Quipu's own does not replace it. */
  isNamed?: boolean;
  isArchived?: boolean;
  /** The owner's last choice in each of the agent's pickers. */
  choices?: Record<string, string>;
  position: Position;
  /** When it was opened, or the owner last came back to it from another of the agent's. */
  enteredAt: number;
}

export const agentFold: Fold<AgentProfile> = (agent, record) => {
  switch (record.verb) {
    case 'agent.identity':
      return {
        identity: record.patch,
        position: agent?.position ?? positionOf(record),
        head: record.hash,
        freshSince:
          agent && !needsFreshStart(agent.identity, record.patch) ? agent.freshSince : record.time,
        isRemoved: false,
        ...(agent?.isDeactivated &&
          record.patch.activation === 'active' && { isDeactivated: true }),
      };
    case 'agent.deactivated':
      return agent && { ...agent, head: record.hash, isDeactivated: true };
    case 'agent.reactivated':
      return agent && { ...agent, head: record.hash, isDeactivated: false };
    case 'agent.removed':
      return agent && { ...agent, head: record.hash, isRemoved: true };
    default:
      return agent;
  }
};

export const orderFold: Fold<string[]> = (order, record) =>
  record.verb === 'roster.ordered' ? record.patch.agents : order;

export const scopeFold: Fold<ScopeState> = (scope, record) => {
  switch (record.verb) {
    case 'scope.opened': {
      const { channel, patch, time } = record;
      return scope ?? { ...patch, scope: channel, position: positionOf(record), enteredAt: time };
    }
    case 'scope.resumed':
      return scope && { ...scope, enteredAt: record.time };
    case 'scope.titled': {
      const isNamed = isByItsOwner(record);
      return scope && (isNamed || !scope.isNamed) ? { ...scope, ...record.patch, isNamed } : scope;
    }
    case 'scope.archived':
      return scope && { ...scope, ...record.patch };
    case 'scope.configured': {
      const { picker, value } = record.patch;
      return scope && { ...scope, choices: { ...scope.choices, [picker]: value } };
    }
    default:
      return scope;
  }
};

export function needsFreshStart(before: AgentIdentity, after: AgentIdentity): boolean {
  return (['folder', 'type', 'persona'] as const).some((key) => before[key] !== after[key]);
}
