import * as vscode from 'vscode';
import { describeInvalidation, excerptOf, nameAuthor } from '../../ledger/folds/note-words';
import type { Note, Standing } from '../../ledger/knowledge/note';
import { describeTime } from '../../webview/shared/time-words';
import { visibleText } from '../../webview/shared/visible-text';
import { dotted } from '../dotted';
import { themeIcon } from '../theme-icon';
import type { Node } from './nodes';

const WARNING = 'list.warningForeground';

const LOOKS: Record<Standing, { icon: string; color?: string; meaning: string }> = {
  live: { icon: 'note', meaning: 'Agents are given this note.' },
  conflict: {
    icon: 'git-merge',
    color: WARNING,
    meaning: 'An equal wrote another note under its key. Agents get both until you adopt one.',
  },
  stale: { icon: 'warning', color: WARNING, meaning: 'Agents are told not to rely on it.' },
  replaced: { icon: 'history', meaning: 'A later note under its key has replaced it.' },
  overridden: {
    icon: 'history',
    meaning: 'A higher role has a note under its key, or an equal on another machine a later one.',
  },
  rewound: {
    icon: 'discard',
    meaning: 'It was written in a rewound part of a conversation, or derives from a note that was.',
  },
  erased: { icon: 'circle-slash', meaning: 'Its words were erased.' },
  imported: { icon: 'cloud-download', meaning: 'It reaches no agent unless you adopt it.' },
};

const RELATIONS = {
  parent: { icon: 'arrow-up', words: 'source' },
  child: { icon: 'arrow-down', words: 'derived' },
};

export function itemOf({ id, note, relation, heading, children }: Node): vscode.TreeItem {
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  if (!note) {
    const openness = heading?.isFolded ? Collapsed : Expanded;
    return Object.assign(new vscode.TreeItem(heading?.label ?? '', openness), { id });
  }
  const { icon, color } = LOOKS[note.standing];
  const related = relation && RELATIONS[relation];
  const description = dotted(related?.words, summarize(note));
  return Object.assign(new vscode.TreeItem(labelOf(note), children ? Collapsed : None), {
    id,
    description,
    // As a string, which VS Code does not read as Markdown.
    tooltip: detailsOf(note).map(visibleText).join('\n'),
    accessibilityInformation: { label: `${visibleText(note.body ?? 'Erased')}, ${description}` },
    iconPath: themeIcon(related?.icon ?? icon, color),
    contextValue: traitsOf(note).join(' '),
  });
}

export function labelOf({ body }: Note): string {
  return body === undefined ? '(erased)' : visibleText(excerptOf(body));
}

/** Such as "stale · test-command · by Ada". */
export function summarize({ standing, key, author }: Note): string {
  const isOfFormer = standing === 'imported' && author.member !== undefined;
  const parts = [
    isOfFormer ? 'no longer shared' : standing !== 'live' && standing,
    key,
    `by ${nameOf(author, standing)}`,
  ];
  return visibleText(dotted(...parts));
}

/** The words that the menus go by. */
export function traitsOf({ id, standing, body, scope, staleness, author }: Note): string[] {
  const isOurs = standing !== 'imported';
  const traits = {
    note: true,
    readable: body !== undefined,
    sound: staleness === undefined && standing !== 'rewound',
    invalidatable: isOurs && staleness?.source !== id,
    adoptable:
      body !== undefined && ['conflict', 'replaced', 'overridden', 'imported'].includes(standing),
    written: (isOurs || author.member !== undefined) && scope !== undefined,
  };
  return Object.entries(traits).flatMap(([trait, holds]) => (holds ? trait : []));
}

function detailsOf(note: Note): string[] {
  const { id, body = '(erased)', position, standing, staleness } = note;
  const lines = [body, '', `${id} · ${summarize(note)} · ${describeTime(position.time)}`];
  if (staleness && standing !== 'imported') {
    const subject =
      staleness.source === id ? 'It is a note that' : `It derives from ${staleness.source}, which`;
    lines.push(`${subject} ${describeInvalidation(staleness, describeTime(staleness.time))}`);
  }
  const { member } = note.author;
  const origin = member === undefined ? [] : [`It comes from ${member}’s machine.`];
  return [...lines, ...origin, LOOKS[standing].meaning];
}

function nameOf(author: Note['author'], standing: Standing): string {
  return standing === 'imported' && author.member === undefined
    ? `${author.name} of another home`
    : nameAuthor(author);
}
