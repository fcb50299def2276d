import { screenStore } from '../state/panel';

/** The conversation on screen, for a control that lies too deep in a row to be told. */
export function currentScope(): string {
  const screen = screenStore.get();
  if (screen.kind !== 'conversation') {
    throw new Error('No conversation is open.');
  }
  return screen.conversation.scope;
}

export function currentAgentNames(): Record<string, string> {
  const screen = screenStore.get();
  return screen.kind === 'conversation' ? screen.agentNames : {};
}
