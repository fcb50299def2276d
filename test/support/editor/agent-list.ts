import type { Locator } from 'playwright-core';
import { vi } from 'vitest';
import type { RoomClient, RoomOptions } from '../../../src/room/client';
import { openRoom } from '../../../src/room/open-room';
import { DIST } from '../sandbox';
import type { Editor } from './editor';
import { ATTEMPT } from './patience';
import { rowAtRest, treesAtRest } from './trees';
import { PATIENCE, type Workbench } from './workbench';

/** Right of a row's twistie, and left of its buttons. */
const NAME_OFFSET = 60;

/** Works on the room of a folder that no window has open, with the editor's settings. */
export async function inRoom<Value>(
  editor: Editor,
  folder: string,
  task: (room: RoomClient) => Value | Promise<Value>,
  home = editor.quipuHome,
): Promise<Value> {
  const room = await openRoom(roomOptions(editor, folder, home));
  try {
    return await task(room);
  } finally {
    await room.close();
  }
}

export function roomOptions(editor: Editor, folder: string, home = editor.quipuHome): RoomOptions {
  const ignore = (): undefined => undefined;
  return {
    folder,
    home,
    dist: DIST,
    env: editor.env,
    setting: (key) => editor.server.settings[key],
    repositorySettings: () => [],
    log: { info: ignore, warn: ignore, trace: ignore },
  };
}

/** The agent list, read by what it tells a screen reader. */
export class AgentList {
  readonly dialog: Locator;
  readonly selected: Locator;

  constructor(readonly window: Workbench) {
    this.dialog = window.page.locator('.monaco-dialog-box');
    this.selected = window.treeRows().and(window.page.locator('[aria-selected=true]'));
  }

  /** In a window so tall that no row is scrolled out of the page. */
  static async open(editor: Editor, target: string): Promise<AgentList> {
    const window = await editor.open(target);
    await window.page.setViewportSize({ width: 1280, height: 1500 });
    await window.showQuipu();
    await window.panel.frame.locator('#root button').first().waitFor();
    return new AgentList(window);
  }

  /** With `state`, only while the row is in that state. */
  row(name: string, state = ''): Locator {
    const label = new RegExp(`^${name}, (Companion of [^,]+, )?${state}`);
    return this.window.treeRows().and(this.window.page.getByRole('treeitem', { name: label }));
  }

  /** The names of all rows, from the top. */
  async names(): Promise<string[]> {
    const rows = await this.window.treeRows().evaluateAll((elements) =>
      elements.map((element) => ({
        index: Number(element.getAttribute('data-index')),
        label: element.querySelector('.label-name')?.textContent ?? '',
      })),
    );
    return rows.sort((a, b) => a.index - b.index).map(({ label }) => label);
  }

  click(name: string): Promise<void> {
    return this.window.clickInTree(this.row(name).first());
  }

  unfold(row: Locator): Promise<void> {
    return this.window.clickInTree(row.locator('.monaco-tl-twistie'));
  }

  menuOf(name: string): Promise<string[]> {
    return this.window.menu.afresh(
      () => this.#openRowMenu(name),
      () => this.window.menu.readAndClose('[role=menuitem]'),
    );
  }

  async choose(name: string, item: string): Promise<void> {
    await this.#choose(item, () => this.#openRowMenu(name));
  }

  async chooseForRow(row: Locator, item: string): Promise<void> {
    await this.#choose(item, async () => {
      await treesAtRest(this.window.page);
      await row.click({ ...ATTEMPT, button: 'right' });
    });
  }

  async chooseInViewMenu(item: string, view?: string): Promise<void> {
    await this.#choose(item, () => this.#openViewMenu(view));
  }

  async disabledInViewMenu(): Promise<string[]> {
    return this.window.menu.afresh(
      () => this.#openViewMenu(),
      () => this.disabledInOpenMenu(),
    );
  }

  /** Also closes the menu. */
  disabledInOpenMenu(): Promise<string[]> {
    return this.window.menu.readAndClose('[role=menuitem][aria-disabled=true]');
  }

  /** Presses a button of the confirmation, and answers with what that said. */
  async answer(button: string): Promise<string> {
    const text = await this.dialog.innerText();
    await this.dialog.getByRole('button', { name: button, exact: true }).click();
    await this.dialog.waitFor({ state: 'hidden' });
    return text;
  }

  /** By its place in the list, because a redraw gives a row's element to another row. */
  async #openRowMenu(name: string): Promise<void> {
    await rowAtRest(this.window.treeRows(name).first());
    const top = await vi.waitUntil(async () => {
      const rows = await this.window
        .treeRows()
        .evaluateAll((elements) =>
          elements.map((element) => ({ label: element.ariaLabel, top: element.offsetTop })),
        );
      return rows.find(({ label }) => label?.startsWith(`${name}, `))?.top;
    }, PATIENCE);
    const rows = this.window.page.locator('.sidebar .customview-tree .monaco-list-rows').first();
    await rows.click({ button: 'right', position: { x: NAME_OFFSET, y: top + 10 } });
  }

  async #openViewMenu(view = ''): Promise<void> {
    const header = this.window.page.locator('.sidebar .pane-header', { hasText: view }).first();
    await header.hover(ATTEMPT);
    await header.getByRole('button', { name: 'More Actions' }).click(ATTEMPT);
  }

  #choose(name: string, open: () => Promise<void>): Promise<void> {
    const { menu } = this.window;
    const item = menu.element.getByRole('menuitem', { name, exact: true, disabled: false });
    return menu.afresh(open, () => menu.press(item));
  }
}
