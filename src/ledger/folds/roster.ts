import type { Patch } from '../verbs';
import type { Fold } from './fold';
import { positionOf, type Position } from './order';

export interface AgentProfile extends Patch<'agent.identity'> {
  position: Position;
}

export interface ScopeState {
  scope: string;
  agent: string;
  title?: string;
  /** The owner chose the title, so Quipu's own does not replace it. */
  isNamed?: boolean;
  isArchived?: boolean;
  /** The owner's last choice in each of the agent's pickers. */
  choices?: Record<string, string>;
  position: Position;
}

export const agentFold: Fold<AgentProfile> = (agent, record) =>
  record.verb === 'agent.identity'
    ? { ...record.patch, position: agent?.position ?? positionOf(record) }
    : agent;

export const scopeFold: Fold<ScopeState> = (scope, record) => {
  switch (record.verb) {
    case 'scope.opened':
      return (
        scope ?? { scope: record.channel, agent: record.patch.agent, position: positionOf(record) }
      );
    case 'scope.titled': {
      const isNamed = record.role === 'owner';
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
