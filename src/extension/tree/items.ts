import * as vscode from 'vscode';
import { visibleText } from '../../webview/shared/visible-text';
import { describeAge } from '../history/age';
import type { Address } from '../rooms/address';
import { titleOf } from '../rooms/conversations';
import { iconFor, lookOf, OBSTACLES, traitsOf } from './look';
import type { ConversationNode, TreeNode } from './nodes';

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
    case 'archive':
      return {
        collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
        label: 'Archived',
        description: `${node.conversations.length}`,
        iconPath: new vscode.ThemeIcon('archive'),
      };
    case 'conversation':
      return conversationFields(node);
  }
}

function conversationFields({ room, conversation }: ConversationNode): Partial<vscode.TreeItem> {
  const label = titleOf(conversation);
  const look = lookOf(conversation, room.view);
  const { agent, time } = conversation;
  const obstacle = agent.state === 'blocked' ? agent.obstacle : undefined;
  const launch = obstacle?.kind === 'needsConsent' ? visibleText(obstacle.command) : undefined;
  const status = launch === undefined ? look.text : `${look.text}: ${launch}`;
  const age = describeAge(time);
  const address: Address = { room: room.id, scope: conversation.scope };
  return {
    label,
    description: `${status} · ${age}`,
    tooltip: `${label}\n${status}\nStarted ${new Date(time).toLocaleString()}`,
    accessibilityInformation: { label: `${label}, ${look.text}, started ${age}` },
    iconPath: iconFor(look),
    contextValue: traitsOf(conversation),
    command: { command: 'quipu.showConversation', title: 'Show', arguments: [address] },
  };
}
