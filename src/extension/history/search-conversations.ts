import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { Serial } from '../../common/serial';
import type { Panels } from '../panel/panels';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import {
  contentItems,
  FIRST_HITS,
  MOST_HITS,
  note,
  titleItems,
  type SearchItem,
} from './search-items';

const TYPING_PAUSE_MS = 120;

/** Searches the titles and the content of all conversations as the user types. */
export async function searchConversations(rooms: Rooms, panels: Panels): Promise<void> {
  await rooms.opened();
  const pick = vscode.window.createQuickPick<SearchItem>();
  // A search cannot be cancelled, so one runs at a time and those overtaken meanwhile never start.
  const searches = new Serial();
  let latest = 0;

  async function update(sought: string): Promise<void> {
    const own = ++latest;
    const titles = titleItems(rooms, sought);
    pick.items = titles;
    pick.busy = sought !== '';
    if (sought === '') {
      return;
    }
    await sleep(TYPING_PAUSE_MS);
    for (const limit of [FIRST_HITS, MOST_HITS]) {
      const content = await searches.run(async () =>
        own === latest ? contentItems(rooms, sought, limit) : undefined,
      );
      if (!content || own !== latest) {
        return;
      }
      show([...titles, ...content.items]);
      if (!content.hasMore) {
        break;
      }
    }
    pick.busy = false;
  }

  /** Later items only lengthen the list, so the user's place in it is kept. */
  function show(items: SearchItem[]): void {
    const place = pick.items.findIndex((item) => pick.activeItems.includes(item));
    pick.items = items.length > 0 ? items : [note('search-stop', 'Nothing matches.')];
    if (place > 0) {
      pick.activeItems = items.slice(place, place + 1);
    }
  }

  pick.title = 'Search Conversations';
  pick.placeholder = 'Text in a title, a message, a reply or a tool call';
  pick.matchOnDetail = true;
  pick.onDidChangeValue((value) => update(value.trim()).catch(showError));
  pick.onDidAccept(() => {
    const [item] = pick.selectedItems;
    if (item?.address) {
      pick.hide();
      panels.show(item.address, item.target).catch(showError);
    }
  });
  pick.onDidHide(() => {
    latest++;
    pick.dispose();
  });
  await update('');
  pick.show();
}
