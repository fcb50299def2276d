import * as vscode from 'vscode';
import type { Finding } from '../../room/pull-requests/gh';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { entriesIn, removeEntry, type Entry } from './entries';
import { COPY, itemsFor, noteItems, type PullRequestItem } from './items';
import { Standings } from './standings';

const MERGED_STAY_MS = 24 * 60 * 60 * 1000;
const NONE_YET = 'None yet. The pull requests that your agents open appear here.';
const REFRESH = { iconPath: new vscode.ThemeIcon('refresh'), tooltip: 'Refresh' };

/** Lists the pull requests of the window's agents, and keeps the list current while it is open. */
export async function showPullRequests(rooms: Rooms): Promise<void> {
  await rooms.opened();
  const pick = vscode.window.createQuickPick<PullRequestItem>();
  const standings = new Standings(draw);
  const dropped = new Set<string>();
  let drawn = '';

  function draw(): void {
    const all = entriesIn(rooms.all);
    all.filter(({ url }) => isLongMerged(standings.findings.get(url))).forEach(drop);
    const entries = all.filter(({ url }) => !dropped.has(url));
    const note = entries.length === 0 ? NONE_YET : standings.reason;
    const items = [...itemsFor(entries, standings.findings), ...(note ? noteItems(note) : [])];
    pick.busy = standings.isBusy;

    // Rooms change all the time, and new items take the keyboard from a row's button.
    const looks = JSON.stringify(items.map(({ label, detail }) => [label, detail]));
    if (looks !== drawn) {
      drawn = looks;
      replaceItems(pick, items);
    }
  }

  function drop(entry: Entry): void {
    if (!dropped.has(entry.url)) {
      dropped.add(entry.url);
      removeEntry(entry, { isMerged: true }).catch(showError);
    }
  }

  function follow(): void {
    standings.follow(entriesIn(rooms.all).map(({ url }) => url));
    draw();
  }

  const subscription = rooms.onDidChange(follow);
  pick.title = 'Pull Requests';
  pick.placeholder = 'Search by title, repository, state or agent';
  pick.buttons = [REFRESH];
  pick.matchOnDescription = true;
  pick.matchOnDetail = true;
  pick.keepScrollPosition = true;
  pick.onDidTriggerButton(() => standings.refresh());
  pick.onDidTriggerItemButton(({ item: { entry }, button }) => {
    if (entry) {
      (button === COPY ? copyLink(entry) : removeEntry(entry)).catch(showError);
    }
  });
  pick.onDidAccept(() => {
    const entry = pick.selectedItems[0]?.entry;
    if (entry) {
      pick.hide();
      void vscode.env.openExternal(vscode.Uri.parse(entry.url));
    }
  });
  pick.onDidHide(() => {
    subscription.dispose();
    standings.dispose();
    pick.dispose();
  });
  follow();
  pick.show();
}

/** Stays on the row that the user has moved to. */
function replaceItems(pick: vscode.QuickPick<PullRequestItem>, items: PullRequestItem[]): void {
  const url = pick.activeItems[0]?.entry?.url;
  const active = items.find(({ entry }) => entry && entry.url === url);
  pick.items = items;
  if (active) {
    pick.activeItems = [active];
  }
}

async function copyLink({ url }: Entry): Promise<void> {
  await vscode.env.clipboard.writeText(url);
  vscode.window.setStatusBarMessage(`Copied ${url}`, 5000);
}

function isLongMerged(finding: Finding | undefined): boolean {
  const mergedAt = finding && 'standing' in finding ? finding.standing.mergedAt : undefined;
  return mergedAt !== undefined && Date.now() - mergedAt > MERGED_STAY_MS;
}
