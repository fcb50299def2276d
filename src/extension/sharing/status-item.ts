import * as vscode from 'vscode';
import { literalAmongIcons } from '../literal-markdown';
import { pickText } from '../pick-text';
import type { Rooms } from '../rooms/rooms';
import { standingOf, type Standing } from './standing';
import type { Warnings } from './warnings';

/** Records wait, and connections are cut and made again, for less than this all the time. */
const GRACE_MS = 2000;

interface FolderStanding extends Standing {
  folder: string;
}

/** How this window's shared rooms stand. It names the one that is worst off, and is absent if none is shared. */
export function showStatusItem(rooms: Rooms, warnings: Warnings): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('sharing', vscode.StatusBarAlignment.Right);
  item.name = 'Quipu: Sharing';
  item.command = 'quipu.showSharingStatus';
  let shown: FolderStanding[] = [];
  let grace: NodeJS.Timeout | undefined;

  function standings(): FolderStanding[] {
    return rooms.all.flatMap((room) => {
      const standing = standingOf(room.view, warnings.count(room));
      return standing ? { ...standing, folder: room.folder.name } : [];
    });
  }

  function update(): void {
    const latest = standings();
    if (latest.length === shown.length && passingIn(latest) > passingIn(shown)) {
      grace ??= setTimeout(() => show(standings()), GRACE_MS);
    } else {
      show(latest);
    }
  }

  function show(latest: FolderStanding[]): void {
    clearTimeout(grace);
    grace = undefined;
    // Setting anything closes the tooltip.
    if (JSON.stringify(latest) !== JSON.stringify(shown)) {
      shown = latest;
      draw(item, latest, rooms.all.length > 1);
    }
  }

  update();
  return vscode.Disposable.from(rooms.onDidChange(update), warnings.onDidDismiss(update), item, {
    dispose: () => clearTimeout(grace),
  });
}

function passingIn(standings: Standing[]): number {
  return standings.filter(({ mayPass }) => mayPass).length;
}

function draw(item: vscode.StatusBarItem, all: FolderStanding[], namesFolders: boolean): void {
  const [worst] = all.toSorted((a, b) => a.rank - b.rank);
  if (!worst) {
    item.hide();
    return;
  }
  const { icon, room, summary, severity, details } = worst;
  const tooltip = all.flatMap((standing) => paragraphsOf(standing, namesFolders));
  const label = [`Quipu: shared room ${room}, ${summary}.`, ...details].join(' ');
  item.text = `$(${icon}) ${pickText(room)}: ${summary}`;
  item.tooltip = new vscode.MarkdownString(tooltip.join('\n\n'), true);
  item.backgroundColor = severity && new vscode.ThemeColor(`statusBarItem.${severity}Background`);
  item.accessibilityInformation = { label, role: 'button' };
  item.show();
}

function paragraphsOf(standing: FolderStanding, namesFolder: boolean): string[] {
  const { room, folder, summary, details } = standing;
  const place = namesFolder ? ` in ${literalAmongIcons(folder)}` : '';
  return [
    `Shared room **${literalAmongIcons(room)}**${place}: ${summary}`,
    ...details.map(literalAmongIcons),
  ];
}
