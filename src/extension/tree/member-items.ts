import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { shortFingerprint } from '../../ledger/members/wording';
import type { PeerAgentView, PeerConversationView } from '../../room/peers/views';
import { visibleText } from '../../webview/shared/visible-text';
import { describeAge } from '../history/age';
import type { Address } from '../rooms/address';
import { titleOf } from '../rooms/conversations';
import { iconFor, joined, lookOfMembers, MEMBERS_TRAITS, type Look } from './look';
import type { MemberAgentNode, MemberConversationNode, MemberNode } from './member-nodes';

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export function memberFields({ peer, isFormer }: MemberNode): Partial<vscode.TreeItem> {
  const { name, home, agents, whyReadOnly } = peer;
  const access = whyReadOnly === undefined ? 'you can talk' : 'read-only';
  const facts = isFormer
    ? ['Former member']
    : [busiest(agents, name)?.text, counted(agents.length, 'agent'), access];
  const folding = isFormer ? Collapsed : Expanded;
  return {
    label: visibleText(name),
    description: joined(facts, ' · '),
    tooltip: joined(
      [
        `${name}’s machine, key ${shortFingerprint(home)}`,
        whyReadOnly ?? 'You can talk to its agents.',
      ],
      '. ',
    ),
    accessibilityInformation: { label: joined([name, !isFormer && 'member', ...facts], ', ') },
    iconPath: iconFor({
      text: '',
      icon: 'account',
      color: isFormer ? 'disabledForeground' : undefined,
    }),
    collapsibleState: agents.length > 0 ? folding : None,
  };
}

export function memberAgentFields({ peer, agent }: MemberAgentNode): Partial<vscode.TreeItem> {
  const { name, avatar, type, isRemoved, conversations } = agent;
  const look = busiest([agent], peer.name);
  const facts = [look?.text, isRemoved && 'Removed', type !== name && type];
  const where = `on ${peer.name}’s machine`;
  const folding = peer.agents.length === 1 ? Expanded : Collapsed;
  return {
    label: joined([avatar, name], ' '),
    description: joined(facts, ' · '),
    tooltip: joined([name, where], ', '),
    accessibilityInformation: { label: joined([name, where, ...facts], ', ') },
    iconPath: iconFor(look ?? { text: '', icon: isRemoved ? 'circle-slash' : 'hubot' }),
    collapsibleState: conversations.length > 0 ? folding : None,
  };
}

export function memberConversationFields(node: MemberConversationNode): Partial<vscode.TreeItem> {
  const { room, peer, conversation } = node;
  const label = visibleText(titleOf(conversation));
  const look = lookOfMembers(conversation, peer.name);
  const age = describeAge(conversation.time);
  const facts = [conversation.activity !== 'idle' && look.text, describeOutgoing(conversation)];
  const where = `on ${peer.name}’s machine`;
  const address: Address = { room: room.id, scope: conversation.scope };
  return {
    label,
    description: joined([...facts, age], ' · '),
    tooltip: `${label}\n${joined([look.text, where], ', ')}\nStarted ${new Date(conversation.time).toLocaleString()}`,
    accessibilityInformation: { label: joined([label, where, ...facts, `started ${age}`], ', ') },
    iconPath: iconFor(look),
    contextValue: MEMBERS_TRAITS,
    command: { command: 'quipu.showConversation', title: 'Show', arguments: [address] },
  };
}

/** Undefined if all are idle. */
function busiest(agents: PeerAgentView[], member: string): Look | undefined {
  const all = agents.flatMap(({ conversations }) => conversations);
  const busy =
    all.find(({ activity }) => activity === 'waiting') ??
    all.find(({ activity }) => activity === 'working');
  return busy && lookOfMembers(busy, member);
}

function describeOutgoing({ outgoing }: PeerConversationView): string {
  const refused = outgoing.filter(({ refusal }) => refusal !== undefined).length;
  const pending = outgoing.length - refused;
  return joined([pending > 0 && `${pending} pending`, refused > 0 && `${refused} refused`], ', ');
}
