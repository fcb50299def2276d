import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { SHELL_TYPE } from '../../ledger/shell-type';
import { pathBelow } from '../../policy/path-below';
import type { AgentView } from '../../room/views';
import { literalAmongIcons } from '../literal-markdown';
import { addressOfAgent, type LocatedAgent } from '../rooms/agents';
import { agentCommandsFor } from '../team/applies';
import type { Terminals } from '../team/terminals';
import { decorationUri } from './decorations';
import { iconFor, joined, PRESENCES } from './look';
import { isSoleTalker, type AgentNode, type FormerAgentNode } from './nodes';

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** A line of the tooltip. One without text is left out. */
type Line = [icon: string, text: string | undefined];

export function agentFields(node: AgentNode, terminals: Terminals): Partial<vscode.TreeItem> {
  const { room, agent } = node;
  const presence = terminals.presenceOf(node);
  const look = PRESENCES[presence];
  const status = terminals.statusOf(node) ?? causeOfError(agent);
  const { held } = agent.mail;
  const heldText = held > 0 ? `${counted(held, 'message')} held` : undefined;
  const owner = room.view?.agents.find(({ id }) => id === agent.companionOf);
  const tie = owner && `Companion of ${owner.name}`;
  // What changes comes first, since a narrow side bar cuts off the end.
  const facts = [look.text, heldText, status, agent.type, agent.persona, shortFolder(node)];
  const folding = isSoleTalker(node) ? Expanded : Collapsed;
  return {
    label: owner ? `↳ ${labelOf(agent)}` : labelOf(agent),
    description: joined(facts, ' · '),
    tooltip: tooltipOf(agent, [
      [look.icon, look.text],
      ['debug-pause', heldText],
      ['pulse', status],
      ['link', tie],
    ]),
    accessibilityInformation: { label: joined([agent.name, tie, ...facts], ', ') },
    iconPath: iconFor(look),
    resourceUri: decorationUri({ isDimmed: presence === 'stopped', held }),
    collapsibleState: hasConversations(agent) ? folding : None,
    contextValue: ['agent', ...agentCommandsFor(node, terminals)].join(' '),
    command: { command: 'quipu.selectAgent', title: 'Select', arguments: [addressOfAgent(node)] },
  };
}

export function formerAgentFields(node: FormerAgentNode): Partial<vscode.TreeItem> {
  const { agent } = node;
  const facts = [agent.type, agent.persona, shortFolder(node)];
  const standing = formerStanding(agent);
  return {
    label: labelOf(agent),
    description: joined(facts, ' · '),
    tooltip: tooltipOf(agent, [['circle-slash', standing]]),
    accessibilityInformation: { label: joined([agent.name, standing, ...facts], ', ') },
    iconPath: iconFor({ ...PRESENCES.stopped, icon: 'circle-slash' }),
    resourceUri: decorationUri({ isDimmed: true, held: 0 }),
    collapsibleState: agent.conversations.length > 0 ? Collapsed : None,
  };
}

export function formerStanding({ isImported }: AgentView): string {
  return isImported ? 'Imported' : 'Removed';
}

/** Also before its first, because VS Code unfolds a row that becomes foldable. */
function hasConversations({ type, conversations }: AgentView): boolean {
  return type !== SHELL_TYPE || conversations.length > 0;
}

function labelOf({ avatar, name }: AgentView): string {
  return avatar === undefined ? name : `${avatar} ${name}`;
}

function causeOfError({ presence, conversations, current }: AgentView): string | undefined {
  const state = conversations.find(({ scope }) => scope === current)?.agent;
  return presence === 'error' && state?.state === 'blocked' ? state.obstacle.message : undefined;
}

/** Relative inside the room, and by its name for the room's own. */
function shortFolder({ room, agent }: LocatedAgent): string {
  const inside = pathBelow(room.view?.folder ?? room.folder.uri.fsPath, agent.folder);
  return inside === '' ? room.folder.name : (inside ?? agent.folder);
}

function tooltipOf(agent: AgentView, standing: Line[]): vscode.MarkdownString {
  const lines: Line[] = [
    ...standing,
    [agent.type === SHELL_TYPE ? 'terminal' : 'hubot', agent.type],
    ['run', agent.command],
    ['person', agent.persona],
    ['folder', agent.folder],
    ['info', agent.description],
  ];
  const details = lines.flatMap(([icon, text]) =>
    text ? `$(${icon}) ${literalAmongIcons(text)}` : [],
  );
  return new vscode.MarkdownString(
    [`**${literalAmongIcons(agent.name)}**`, ...details].join('  \n'),
    true,
  );
}
