import * as vscode from 'vscode';
import type { Finding } from '../../room/pull-requests/gh';
import type { Standing } from '../../room/pull-requests/standing';
import { separator } from '../choices';
import { describeAge } from '../history/age';
import { pickText } from '../pick-text';
import type { Entry } from './entries';

export interface PullRequestItem extends vscode.QuickPickItem {
  /** Absent from headings and notes. */
  entry?: Entry;
}

export const COPY = { iconPath: new vscode.ThemeIcon('copy'), tooltip: 'Copy Link' };
export const REMOVE = { iconPath: new vscode.ThemeIcon('close'), tooltip: 'Remove from List' };

const STATES: Record<Standing['state'], { word: string; icon: string }> = {
  open: { word: 'Open', icon: 'git-pull-request' },
  draft: { word: 'Draft', icon: 'git-pull-request-draft' },
  merged: { word: 'Merged', icon: 'git-merge' },
  closed: { word: 'Closed', icon: 'git-pull-request-closed' },
};

/** Under a heading for each agent, after those that several agents have. */
export function itemsFor(entries: Entry[], findings: Map<string, Finding>): PullRequestItem[] {
  const groups = new Map<string, Entry[]>([['', []]]);
  for (const entry of entries) {
    const [owner, ...others] = entry.owners;
    const key = owner && others.length === 0 ? owner.id : '';
    groups.set(key, [...(groups.get(key) ?? []), entry]);
  }
  return [...groups].flatMap(([key, group]) => {
    const name = key === '' ? 'Several agents' : group[0]?.owners[0]?.name;
    const items = group.map((entry) => itemFor(entry, findings.get(entry.url)));
    return items.length > 0 ? [separator(pickText(name ?? '')), ...items] : [];
  });
}

export function noteItems(text: string): PullRequestItem[] {
  const iconPath = new vscode.ThemeIcon('info');
  return [separator(), { label: pickText(text), iconPath, alwaysShow: true }];
}

function itemFor(entry: Entry, finding: Finding | undefined): PullRequestItem {
  const standing = finding && 'standing' in finding ? finding.standing : undefined;
  const reference = entry.url.replace(/^https:\/\/(github\.com\/)?(.*)\/pull\//, '$2#');
  // Headings go while the user searches, so each row names its agents too.
  const facts = [
    ...(standing ? wordsFor(standing) : []),
    entry.owners.map(({ name }) => name).join(', '),
    describeAge(entry.time),
    ...(finding && 'failure' in finding ? [finding.failure] : []),
  ];
  return {
    entry,
    label: pickText(standing?.title ?? reference),
    description: standing && reference,
    detail: pickText(facts.join(' · ')),
    iconPath: new vscode.ThemeIcon(standing ? STATES[standing.state].icon : 'link'),
    buttons: [COPY, REMOVE],
  };
}

function wordsFor({ state, checks, hasConflicts }: Standing): string[] {
  const words = [STATES[state].word];
  if (state === 'merged' || state === 'closed') {
    return words;
  }
  if (checks) {
    words.push(`Checks ${checks}`);
  }
  if (hasConflicts !== undefined) {
    words.push(hasConflicts ? 'Has conflicts' : 'Mergeable');
  }
  return words;
}
