import * as vscode from 'vscode';
import type { ConversationView, Obstacle } from '../../room/views';
import { visibleText } from '../../webview/shared/visible-text';
import type { Address } from '../rooms/address';
import type { ConversationNode, TreeNode } from './nodes';

interface Look {
  text: string;
  icon: string;
  color?: string;
}

const OBSTACLES: Record<Obstacle['kind'], Look> = {
  missing: { text: 'Not installed', icon: 'cloud-download', color: 'list.warningForeground' },
  signedOut: { text: 'Signed out', icon: 'account', color: 'list.warningForeground' },
  needsConsent: {
    text: 'Needs consent',
    icon: 'workspace-unknown',
    color: 'list.warningForeground',
  },
  failed: { text: 'Failed', icon: 'error', color: 'list.errorForeground' },
};

export function itemFor(node: TreeNode): vscode.TreeItem {
  const identity = { id: node.id, contextValue: node.kind };
  return Object.assign(new vscode.TreeItem(''), identity, fieldsOf(node));
}

function fieldsOf(node: TreeNode): Partial<vscode.TreeItem> {
  const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  switch (node.kind) {
    case 'folder':
      return {
        collapsibleState,
        label: node.room.folder.name,
        tooltip: node.room.folder.uri.fsPath,
        iconPath: new vscode.ThemeIcon('root-folder'),
      };
    case 'unavailable':
      return {
        label: 'Unavailable',
        description: node.cause,
        tooltip: node.cause,
        iconPath: iconFor(OBSTACLES.failed),
      };
    case 'agent':
      return {
        collapsibleState,
        label: node.agent.name,
        iconPath: new vscode.ThemeIcon('hubot'),
      };
    case 'conversation':
      return conversationFields(node);
  }
}

function conversationFields({ room, conversation }: ConversationNode): Partial<vscode.TreeItem> {
  const label = conversation.title ?? 'New conversation';
  const look = lookOf(conversation);
  const { agent } = conversation;
  const { state } = agent;
  const obstacle = agent.state === 'blocked' ? agent.obstacle : undefined;
  const launch = obstacle?.kind === 'needsConsent' ? visibleText(obstacle.command) : undefined;
  const status = launch === undefined ? look.text : `${look.text}: ${launch}`;
  const address: Address = { room: room.id, scope: conversation.scope };
  // The menus in package.json match these words.
  const traits = [
    'conversation',
    (conversation.hasTurn || state === 'starting') && 'stoppable',
    (state === 'ready' || state === 'starting') && 'running',
    launch !== undefined && 'needsConsent',
  ];
  return {
    label,
    description: status,
    tooltip: `${label}\n${status}`,
    accessibilityInformation: { label: `${label}, ${look.text}` },
    iconPath: iconFor(look),
    contextValue: traits.filter(Boolean).join(' '),
    command: { command: 'quipu.showConversation', title: 'Show', arguments: [address] },
  };
}

function lookOf({ activity, agent }: ConversationView): Look {
  if (activity === 'waiting') {
    return { text: 'Needs approval', icon: 'shield', color: 'list.warningForeground' };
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

function iconFor({ icon, color }: Look): vscode.ThemeIcon {
  return new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined);
}
