import type * as vscode from 'vscode';
import type { PeerConversationView } from '../../room/peers/views';
import type { ConversationView, Obstacle, Presence, RoomView } from '../../room/views';
import { visibleText } from '../../webview/shared/visible-text';
import { themeIcon } from '../theme-icon';

/** How a list shows the state of an agent or a conversation. */
export interface Look {
  text: string;
  icon: string;
  color?: string;
}

const WARNING = 'list.warningForeground';

export const OBSTACLES: Record<Obstacle['kind'], Look> = {
  missing: { text: 'Not installed', icon: 'cloud-download', color: WARNING },
  signedOut: { text: 'Signed out', icon: 'account', color: WARNING },
  needsConsent: { text: 'Needs consent', icon: 'workspace-unknown', color: WARNING },
  failed: { text: 'Failed', icon: 'error', color: 'list.errorForeground' },
};

/** Each has a shape of its own, since a selected row loses its colours. */
export const PRESENCES: Record<Presence, Look> = {
  working: { text: 'Working', icon: 'color-mode', color: 'quipu.working' },
  idle: { text: 'Idle', icon: 'circle-large-filled', color: 'quipu.idle' },
  waiting: { text: 'Awaiting input', icon: 'question', color: 'quipu.needsYou' },
  error: { text: 'Error', icon: 'error', color: 'quipu.needsYou' },
  stopped: { text: 'Stopped', icon: 'circle-large-outline', color: 'quipu.stopped' },
};

export function lookOf(conversation: ConversationView, view: RoomView | undefined): Look {
  const { activity, agent, scope } = conversation;
  if (activity === 'waiting') {
    return view?.approvals.some((approval) => approval.scope === scope)
      ? { text: 'Needs approval', icon: 'shield', color: WARNING }
      : { text: 'Needs an answer', icon: 'question', color: WARNING };
  }
  if (agent.state === 'blocked') {
    return OBSTACLES[agent.obstacle.kind];
  }
  if (agent.state === 'starting') {
    return { text: 'Starting', icon: 'loading~spin' };
  }
  if (activity === 'working') {
    return { text: 'Working', icon: 'loading~spin' };
  }
  return agent.state === 'ready'
    ? { text: 'Idle', icon: 'comment-discussion' }
    : { text: 'Not running', icon: 'comment-discussion', color: 'disabledForeground' };
}

/** Without the colours of what needs you, since only its member can do anything about it. */
export function lookOfMembers({ activity, waitsFor }: PeerConversationView, member: string): Look {
  if (waitsFor) {
    return { text: `Waiting for ${member}’s ${waitsFor}`, icon: 'watch' };
  }
  return activity === 'working'
    ? { text: 'Working', icon: 'loading~spin' }
    : { text: 'Idle', icon: 'comment-discussion' };
}

export function iconFor({ icon, color }: Look): vscode.ThemeIcon {
  return themeIcon(icon, color);
}

/** The same as `traitsOf` for a member's conversation, which can only be read. */
export const MEMBERS_TRAITS = 'conversation';

/** The words that the menus in package.json match. */
export function traitsOf({ agent, hasTurn, isArchived }: ConversationView): string {
  const traits = [
    'conversation',
    'renamable',
    isArchived ? 'archived' : 'listed',
    (hasTurn || agent.state === 'starting') && 'stoppable',
    (agent.state === 'ready' || agent.state === 'starting') && 'running',
    agent.state === 'blocked' && agent.obstacle.kind === 'needsConsent' && 'needsConsent',
  ];
  return traits.filter(Boolean).join(' ');
}

/** The parts that are present, with any character that cannot be seen spelt out. */
export function joined(parts: (string | false | undefined)[], separator: string): string {
  return visibleText(parts.filter(Boolean).join(separator));
}
