import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import type { Disposable } from '../../common/emitter';
import { authorsOf } from '../../room/offers/wording';
import { describePlace } from '../../webview/shared/file-place';
import { clipped, inertText } from '../notification-text';
import { showError } from '../show-error';
import type { Cards } from './cards';
import { canRule, placeHere, type Contest, type Shelves } from './shelves';
import { VIEW_ID } from './tree';
import { placeOf } from './wording';

/**
 * Tells those who can rule, or have a draft in it, when members come to conflict in a file. By file,
 * because a conflict has another id after each edit of a draft.
 */
export function notifyOfContests(shelves: Shelves, cards: Cards): Disposable {
  let told = new Set<string>();

  async function notify(first: Contest, count: number): Promise<void> {
    const { room, path, conflict } = first;
    const place = clipped(describePlace(placeOf(first)));
    const where = count > 1 ? `${place} and ${counted(count - 1, 'other place')}` : place;
    const rivals = clipped(conflict.drafts.map(authorsOf).join(' ↔ '));
    const text = `Members’ drafts conflict at ${where}${count > 1 ? '.' : `: ${rivals}`}`;
    if (await vscode.window.showWarningMessage(inertText(text), 'Show')) {
      await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
      await cards.show(room, path, conflict.id);
    }
  }

  return shelves.onDidChange(() => {
    const all = shelves.contests.filter(isOfConcern);
    const news = all.filter((contest) => !told.has(fileOf(contest)));
    told = new Set(all.map(fileOf));
    if (news[0]) {
      notify(news[0], news.length).catch(showError);
    }
  });
}

function isOfConcern({ room, conflict }: Contest): boolean {
  return canRule(room) || conflict.drafts.some((draft) => placeHere(room, draft));
}

function fileOf({ room, path }: Contest): string {
  return JSON.stringify([room.id, path]);
}
