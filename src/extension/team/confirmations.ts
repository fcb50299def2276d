import * as vscode from 'vscode';
import { confirm } from '../confirm';
import type { LocatedAgent } from '../rooms/agents';
import { isShell } from './party';

export function confirmRestart(agents: LocatedAgent[], { isFresh = false } = {}): Promise<boolean> {
  const talkers = agents.filter((each) => !isShell(each));
  const isBusy = talkers.some(({ agent }) => agent.conversations.some(({ hasTurn }) => hasTurn));
  const restores = vscode.workspace.getConfiguration('quipu').get('restoreConversations') !== false;
  const isOne = agents.length === 1;
  const kept = isOne ? 'Its conversation is kept.' : 'Their conversations are kept.';
  const fresh = `${isOne ? 'It' : 'Each'} begins a new conversation. The present one stays in its history.`;
  return confirm(
    `Restart ${nameAll(agents)}?`,
    'Restart',
    paragraphOf([
      talkers.length > 0 && (restores && !isFresh ? kept : fresh),
      isBusy && 'A turn in progress is stopped.',
      agents.some(isShell) && 'Whatever runs in a shell’s terminal is ended.',
    ]),
  );
}

/** `companions` are those that go too, though the user did not name them. */
export function confirmRemoval(
  agents: LocatedAgent[],
  companions: LocatedAgent[] = [],
): Promise<boolean> {
  const all = [...agents, ...companions];
  const names = new Intl.ListFormat('en').format(companions.map(({ agent }) => agent.name));
  return confirm(
    `Remove ${nameAll(agents)}?`,
    'Remove',
    paragraphOf([
      companions.length > 0 && `${names} ${companions.length === 1 ? 'goes' : 'go'} with it.`,
      all.some(isShell) && 'Whatever runs in a shell’s terminal is ended.',
      'The history stays under Removed, where an agent can be restored.',
    ]),
  );
}

function nameAll(agents: LocatedAgent[]): string {
  const [first] = agents;
  return agents.length === 1 && first
    ? first.agent.name
    : `${agents.length} agents in ${first?.room.folder.name ?? 'this window'}`;
}

function paragraphOf(sentences: (string | false)[]): string {
  return sentences.filter(Boolean).join(' ');
}
