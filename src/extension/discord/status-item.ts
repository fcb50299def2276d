import * as vscode from 'vscode';
import type { DiscordView } from '../../room/discord/views';
import { setContext } from '../context-keys';
import { literalAmongIcons } from '../literal-markdown';
import type { Rooms } from '../rooms/rooms';
import { overallStanding, standingOf, troublesOf, waitingText } from './standing';

/** How the bots of this window's folders stand. It is absent while none has any. */
export function showStatusItem(rooms: Rooms): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('discord', vscode.StatusBarAlignment.Right);
  item.name = 'Quipu: Discord';
  item.command = 'quipu.showDiscordStatus';
  let shown: string | undefined;

  function update(): void {
    const folders = rooms.all.flatMap(({ folder, view }) =>
      view?.discord ? { name: folder.name, view: view.discord } : [],
    );
    const tooltip = folders
      .flatMap(({ name, view }) => [
        ...(rooms.all.length > 1 ? [`$(root-folder) ${literalAmongIcons(name)}`] : []),
        ...paragraphsOf(view),
      ])
      .join('\n\n');
    if (tooltip === shown) {
      return;
    }
    shown = tooltip;
    setContext('quipu.hasDiscord', folders.length > 0);
    if (folders.length === 0) {
      item.hide();
      return;
    }
    const views = folders.map(({ view }) => view);
    const { text, icon, severity } = overallStanding(views);
    // While all is well, posts wait only for a moment, and a count would flicker.
    const summary = [text, severity && waitingText(views)].filter(Boolean).join(', ');
    item.text = `$(${icon}) Discord: ${summary}`;
    item.tooltip = new vscode.MarkdownString(tooltip, true);
    item.backgroundColor = severity && new vscode.ThemeColor(`statusBarItem.${severity}Background`);
    item.accessibilityInformation = { label: `Quipu: Discord ${summary}`, role: 'button' };
    item.show();
  }

  update();
  return vscode.Disposable.from(rooms.onDidChange(update), item);
}

function paragraphsOf(view: DiscordView): string[] {
  const waiting = waitingText([view]);
  return [
    ...(view.problem ? [`$(error) ${literalAmongIcons(view.problem)}`] : []),
    ...view.bots.flatMap((bot) => {
      const { icon, text } = standingOf(bot);
      return [
        `$(${icon}) **${literalAmongIcons(bot.name)}**: ${text}`,
        ...troublesOf(bot).map(literalAmongIcons),
      ];
    }),
    ...(waiting ? [`$(clock) ${waiting}`] : []),
  ];
}
