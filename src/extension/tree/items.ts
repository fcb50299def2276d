import * as vscode from 'vscode';
import { visibleText } from '../../webview/shared/visible-text';
import { MIRRORED_ROW, mirrorTraitsOf, threadOf } from '../discord/mirroring';
import { dotted } from '../dotted';
import { describeAge } from '../history/age';
import type { Address } from '../rooms/address';
import { titleOf } from '../rooms/conversations';
import { memberTraitsOf } from '../sharing/applies';
import { roomCommandsFor } from '../team/applies';
import type { Terminals } from '../team/terminals';
import { agentFields, formerAgentFields, formerStanding } from './agent-item';
import { iconFor, lookOf, OBSTACLES, traitsOf } from './look';
import { memberAgentFields, memberConversationFields, memberFields } from './member-items';
import type { ConversationNode, TreeNode } from './nodes';

const PAGES = {
  dashboard: { label: 'Dashboard', icon: 'dashboard', command: 'quipu.showDashboard' },
  pullRequests: {
    label: 'Pull Requests',
    icon: 'git-pull-request',
    command: 'quipu.showPullRequests',
  },
};

export function itemFor(node: TreeNode, terminals: Terminals): vscode.TreeItem {
  const identity = { id: node.id, contextValue: node.kind };
  return Object.assign(new vscode.TreeItem(''), identity, fieldsOf(node, terminals));
}

function fieldsOf(node: TreeNode, terminals: Terminals): Partial<vscode.TreeItem> {
  switch (node.kind) {
    case 'pinned': {
      const { label, icon, command } = PAGES[node.id];
      return { label, iconPath: new vscode.ThemeIcon(icon), command: { command, title: label } };
    }
    case 'folder':
      return {
        collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
        contextValue: ['folder', ...roomCommandsFor(node.room, terminals)].join(' '),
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
      return agentFields(node, terminals);
    case 'removed':
      return {
        collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
        label: [...new Set(node.agents.map(formerStanding))].sort().join(' or '),
        description: `${node.agents.length}`,
        iconPath: new vscode.ThemeIcon('history'),
      };
    case 'formerAgent':
      return formerAgentFields(node);
    case 'archive':
    case 'memberArchive':
      return {
        collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
        label: 'Archived',
        description: `${node.conversations.length}`,
        iconPath: new vscode.ThemeIcon('archive'),
      };
    case 'conversation':
      return conversationFields(node);
    case 'member':
      return {
        ...memberFields(node),
        contextValue: memberTraitsOf(node.room.view, node.peer.home),
      };
    case 'memberAgent':
      return memberAgentFields(node);
    case 'memberConversation':
      return memberConversationFields(node);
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
  const thread = threadOf(room.view, conversation.scope);
  const mirrored = thread ? ', mirrored to Discord' : '';
  return {
    label,
    description: dotted(status, thread && 'Discord', age),
    tooltip: `${label}\n${status}${mirrored}\nStarted ${new Date(time).toLocaleString()}`,
    accessibilityInformation: { label: `${label}, ${look.text}${mirrored}, started ${age}` },
    iconPath: iconFor(look),
    resourceUri: thread && MIRRORED_ROW,
    contextValue: `${traitsOf(conversation)} ${mirrorTraitsOf(room.view, conversation)}`,
    command: { command: 'quipu.showConversation', title: 'Show', arguments: [address] },
  };
}
