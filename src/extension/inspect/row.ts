import * as vscode from 'vscode';
import type { ListedProcess, Subagent } from '../../room/inspect/commands';
import { visibleText } from '../../webview/shared/visible-text';
import { themeIcon } from '../theme-icon';

const TOOLTIP_LENGTH = 2000;

/** A row of the Inspect view, as plain data that can be compared with the last one of its id. */
export interface Row {
  id: string;
  label: string;
  description?: string;
  tooltip?: string;
  icon?: { id: string; color?: string };
  command?: vscode.Command;
  children?: Row[];
  /** Its `kind` is what the menus go by. */
  subject?: Subject;
}

export type Subject =
  | { kind: 'section' }
  | { kind: 'subagent'; subagent: Subagent }
  | { kind: 'process'; process: ListedProcess }
  | { kind: 'server'; name: string };

export function itemOf(row: Row): vscode.TreeItem {
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  const { id, icon, subject, command } = row;
  const label = visibleText(row.label);
  const description = row.description && visibleText(row.description);
  const tooltip = row.tooltip ?? [row.label, row.description].filter(Boolean).join('\n');
  const openness = subject?.kind === 'section' ? Expanded : Collapsed;
  return Object.assign(new vscode.TreeItem(label, row.children ? openness : None), {
    id,
    description,
    // As a string, which VS Code does not read as Markdown.
    tooltip: tooltip.split(/\r?\n/).map(visibleText).join('\n'),
    accessibilityInformation: { label: [label, description].filter(Boolean).join(', ') },
    iconPath: icon && themeIcon(icon.id, icon.color),
    contextValue: subject?.kind,
    command,
  });
}

/** A line of explanation in the place of rows. */
export function noteRow(parent: string, label: string, icon = 'info'): Row {
  return { id: `${parent}/note`, label, icon: { id: icon } };
}

/** Each row, followed by all those below it. */
export function flatten(rows: Row[]): Row[] {
  return rows.flatMap((row) => [row, ...flatten(row.children ?? [])]);
}

export function clip(text: string, length = TOOLTIP_LENGTH): string {
  return text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text;
}
