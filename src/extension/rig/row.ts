import * as vscode from 'vscode';
import { visibleText } from '../../webview/shared/visible-text';
import { themeIcon } from '../theme-icon';

const TOOLTIP_LINE_LENGTH = 1000;

/** What a command acts on. A row of the view is one, and the palette gives none. */
export interface Target {
  /** The URI of the workspace folder. */
  room: string;
  /** The rig's folder. */
  rig?: string;
  loom?: string;
  knot?: string;
  /** A run, or the entry of the queue that is to become one. */
  run?: string;
  scope?: string;
  file?: string;
  line?: number;
}

export interface Icon {
  id: string;
  color?: string;
}

/** A row of the Rig view, as plain data that can be compared with what was drawn last. */
export interface Row extends Target {
  id: string;
  label: string;
  description?: string;
  /** The lines of the tooltip below the label. */
  details?: (string | undefined)[];
  icon?: Icon;
  /** The words that the menus go by. */
  traits?: string[];
  /** The command that a click runs with the row. */
  click?: string;
  children?: Row[];
  isFolded?: boolean;
}

export const ICONS = {
  idle: { id: 'circle-outline' },
  queued: { id: 'clock' },
  running: { id: 'loading~spin', color: 'quipu.working' },
  waiting: { id: 'shield', color: 'quipu.needsYou' },
  completed: { id: 'pass', color: 'quipu.idle' },
  failed: { id: 'error', color: 'list.errorForeground' },
  warning: { id: 'warning', color: 'list.warningForeground' },
  dropped: { id: 'circle-slash', color: 'quipu.stopped' },
} satisfies Record<string, Icon>;

export function itemOf(row: Row): vscode.TreeItem {
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  const { id, icon, click, children, details = [row.description] } = row;
  const label = oneLine(row.label);
  const description = row.description && oneLine(row.description);
  const openness = row.isFolded ? Collapsed : Expanded;
  return Object.assign(new vscode.TreeItem(label, children?.length ? openness : None), {
    // VS Code would keep a row that had no children folded.
    id: `${id}${children?.length ? '/' : ''}`,
    description,
    // As a string, which VS Code does not read as Markdown.
    tooltip: [row.label, ...details].flatMap((line) => (line ? oneLine(line) : [])).join('\n'),
    accessibilityInformation: { label: [label, description].filter(Boolean).join(', ') },
    iconPath: icon && themeIcon(icon.id, icon.color),
    contextValue: row.traits?.join(' '),
    command: click && { command: click, title: label, arguments: [row] },
  });
}

function oneLine(text: string): string {
  return visibleText(text.slice(0, TOOLTIP_LINE_LENGTH).replace(/\s*\n\s*/g, ' '));
}
