import * as vscode from 'vscode';
import { describeTrigger } from '../../ledger/folds/watch-words';
import type { WatchView } from '../../room/views';
import { describeProgress } from '../../webview/shared/watch-words';
import type { Panels } from '../panel/panels';
import { pickText } from '../pick-text';
import { locate, nameAgent, titleOf, type Located } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';

export interface Entry {
  watch: WatchView;
  located: Located;
}

type Item = vscode.QuickPickItem & { entry?: Entry };

const CANCEL = { iconPath: new vscode.ThemeIcon('close'), tooltip: 'Cancel Watch' };
const NONE: Item = {
  label: '$(info) No watch is armed. Ask an agent for one, or run "Quipu: Add Watch...".',
  alwaysShow: true,
};

/** The watches of all the window's folders. */
export function entriesIn(rooms: Rooms): Entry[] {
  return rooms.all.flatMap((room) =>
    (room.view?.watches ?? []).flatMap((watch) => {
      const located = locate(rooms, { room: room.id, scope: watch.scope });
      return located ? { watch, located } : [];
    }),
  );
}

/** Lists them, and keeps the list current while it is open. */
export async function showWatches(rooms: Rooms, panels: Panels): Promise<void> {
  await rooms.opened();
  const pick = vscode.window.createQuickPick<Item>();
  let drawn = '';

  function draw(): void {
    const items = entriesIn(rooms).map((entry) => itemFor(rooms, entry));
    // Rooms change all the time, and new items take the keyboard from a row's button.
    const looks = JSON.stringify(
      items.map(({ entry, description }) => [entry?.watch.id, description]),
    );
    if (looks !== drawn) {
      drawn = looks;
      const activeId = pick.activeItems[0]?.entry?.watch.id;
      const active = items.find(({ entry }) => entry?.watch.id === activeId);
      pick.items = items.length > 0 ? items : [NONE];
      if (active) {
        pick.activeItems = [active];
      }
    }
  }

  const subscription = rooms.onDidChange(draw);
  pick.title = 'Watches';
  pick.placeholder = 'Choose a watch to open its conversation';
  pick.matchOnDescription = true;
  pick.matchOnDetail = true;
  pick.keepScrollPosition = true;
  pick.onDidTriggerItemButton(({ item: { entry } }) => entry && cancel(entry).catch(showError));
  pick.onDidAccept(() => {
    const entry = pick.selectedItems[0]?.entry;
    pick.hide();
    if (entry) {
      panels.show(entry.located.address).catch(showError);
    }
  });
  pick.onDidHide(() => {
    subscription.dispose();
    pick.dispose();
  });
  draw();
  pick.show();
}

function itemFor(rooms: Rooms, entry: Entry): Item {
  const { watch, located } = entry;
  const place = `${nameAgent(rooms, located)}: ${titleOf(located.conversation)}`;
  return {
    entry,
    label: pickText(watch.name),
    description: pickText(`${describeProgress(watch)} · ${place}`),
    detail: pickText(`${watch.command} · fires ${describeTrigger(watch)}`),
    iconPath: new vscode.ThemeIcon('watch'),
    buttons: [CANCEL],
  };
}

async function cancel({ watch, located }: Entry): Promise<void> {
  const client = await located.room.open();
  await client.run({ type: 'cancelWatch', scope: watch.scope, watch: watch.id });
}
