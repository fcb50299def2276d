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
    case 'scope.titled':
      return scope && { ...scope, title: record.patch.title };
    default:
      return scope;
  }
};
