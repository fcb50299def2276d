import path from 'node:path';
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import { shortFingerprint } from '../../ledger/members/wording';
import type { ListedOffer } from '../../room/offers/views';
import { authorsOf } from '../../room/offers/wording';
import { describePlace } from '../../webview/shared/file-place';
import { describeTime } from '../../webview/shared/time-words';
import { visibleText } from '../../webview/shared/visible-text';
import { dotted } from '../dotted';
import { clipped } from '../notification-text';
import { locateElsewhere } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import { themeIcon } from '../theme-icon';
import type { Node, NodeOf } from './nodes';
import { canRule } from './shelves';
import { describeOffer, explainOffer, placeOf } from './wording';

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** Any of its texts may be a member's. */
interface Look {
  label: string;
  description?: string;
  /** The lines of the tooltip. */
  details?: string[];
  icon: vscode.ThemeIcon;
  /** The words that the menus of package.json go by. */
  traits?: (string | false)[];
}

export function itemOf(node: Node, rooms: Rooms): vscode.TreeItem {
  const { label, description = '', details = [label], icon, traits = [] } = lookOf(node, rooms);
  const folding = node.kind === 'settled' ? Collapsed : Expanded;
  const item = new vscode.TreeItem(visibleText(label), node.children ? folding : None);
  item.id = node.id;
  item.description = visibleText(description);
  // As a string, which VS Code does not read as Markdown.
  item.tooltip = details.map(visibleText).join('\n');
  item.accessibilityInformation = {
    label: visibleText([label, description].filter(Boolean).join(', ')),
  };
  item.iconPath = icon;
  item.contextValue = traits.filter(Boolean).join(' ');
  item.resourceUri = node.kind === 'offer' ? vscode.Uri.file(node.offer.file) : undefined;
  if (!node.children) {
    item.command = { command: 'quipu.offers.open', title: 'Open', arguments: [node] };
  }
  return item;
}

function lookOf(node: Node, rooms: Rooms): Look {
  switch (node.kind) {
    case 'folder':
      return { label: node.room.folder.name, icon: themeIcon('root-folder') };
    case 'conflict':
      return conflictLook(node);
    case 'member': {
      const { member, memberName } = node.target;
      return {
        label: memberName,
        description: node.offers.length > 0 ? counted(node.offers.length, 'file') : '',
        details: [`${memberName}’s machine, key ${shortFingerprint(member)}`],
        icon: themeIcon('account'),
        traits: traitsOf(node.offers),
      };
    }
    case 'conversation':
      return conversationLook(node, rooms);
    case 'offer':
      return offerLook(node.offer);
    case 'refusal': {
      const label = clipped(node.refusal.path);
      return {
        label,
        description: dotted('refused', node.refusal.reason),
        details: [label, `Quipu will not write this file. ${node.refusal.reason}`],
        icon: themeIcon('circle-slash', 'list.errorForeground'),
        traits: ['dismiss'],
      };
    }
    case 'settled':
      return {
        label: 'Settled',
        description: counted(node.children?.length ?? 0, 'file'),
        details: [
          'Drafts that have lost, by rank or by a ruling, and are still in a member’s file.',
        ],
        icon: themeIcon('law'),
      };
    case 'verdict':
      return {
        label: node.path,
        description: counted(node.overrides, 'losing draft'),
        icon: themeIcon('history'),
      };
  }
}

function conflictLook({ room, contest }: NodeOf<'conflict'>): Look {
  const place = placeOf(contest);
  const rivals = contest.conflict.drafts.map(authorsOf).join(' ↔ ');
  const next = canRule(room) ? 'You can choose a draft.' : 'An owner will choose a draft.';
  return {
    label: describePlace({ ...place, path: path.posix.basename(place.path) }),
    description: dotted('conflict', rivals),
    details: [describePlace(place), rivals, `Equals have changed the same lines. ${next}`],
    icon: themeIcon('git-merge', 'list.warningForeground'),
    traits: [canRule(room) && 'rule'],
  };
}

function conversationLook(node: NodeOf<'conversation'>, rooms: Rooms): Look {
  const { room, target, offers, author } = node;
  const scope = author?.scope;
  if (scope === undefined) {
    const label = `${target.memberName}’s own edits`;
    return { label, icon: themeIcon('edit'), traits: traitsOf(offers) };
  }
  const label = [author?.name, author?.topic].filter(Boolean).join(': ');
  const isKnown = locateElsewhere(rooms, { room: room.id, scope }) !== undefined;
  return {
    label,
    icon: themeIcon('comment-discussion'),
    traits: [...traitsOf(offers), isKnown && 'conversation'],
  };
}

function offerLook(offer: ListedOffer): Look {
  const { fits, authors } = offer;
  const folder = path.posix.dirname(offer.path).replace(/^\.$/, '');
  const credits = authors.map(({ name, topic, time }) => dotted(name, topic, describeTime(time)));
  return {
    label: path.posix.basename(offer.path),
    description: dotted(
      describeOffer(offer),
      authors.length > 1 && counted(authors.length, 'author'),
      folder,
    ),
    details: [offer.path, describeOffer(offer), ...explainOffer(offer), ...credits],
    icon: vscode.ThemeIcon.File,
    traits: [...traitsOf([offer]), fits.conflict + fits.misfit > 0 && 'replace'],
  };
}

function traitsOf(offers: ListedOffer[]): (string | false)[] {
  return [
    offers.some(({ fits }) => fits.fits + fits.wins > 0) && 'take',
    offers.length > 0 && 'dismiss',
  ];
}
