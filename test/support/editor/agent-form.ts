import path from 'node:path';
import type { Locator } from 'playwright-core';
import { expect, vi } from 'vitest';
import type { AgentIdentity } from '../../../src/ledger/agent';
import { readAll } from '../../../src/ledger/reader';
import { openSqliteStore } from '../../../src/ledger/sqlite/sqlite-store';
import { roomStorage } from '../../../src/room/home';
import { DIST } from '../sandbox';
import type { Editor } from './editor';
import type { Panel } from './panel';
import { PATIENCE, WIDTHS, type Workbench } from './workbench';

const LISTS = ['Type', 'Activation', 'Persona', 'Startup prompt', 'Cost tier'];

/** The agent editor, in the tab that is in front. */
export class AgentForm {
  readonly primary: Locator;
  /** Why it cannot be saved, or what saving will do. */
  readonly status: Locator;

  private constructor(
    private readonly window: Workbench,
    private readonly title: string,
    readonly panel: Panel,
  ) {
    this.primary = panel.frame.locator('.button.primary');
    this.status = panel.frame.getByRole('status');
  }

  /** Runs a command from the palette, for that agent if it asks for one. */
  static async open(window: Workbench, command: string, title: string, agent?: string) {
    await window.command(`Quipu: ${command}...`);
    if (agent) {
      await window.pick(agent);
    }
    return AgentForm.titled(window, title);
  }

  static async titled(window: Workbench, title: string): Promise<AgentForm> {
    const panel = await window.panelInTab(title);
    await panel.frame.getByRole('heading', { name: title }).waitFor();
    return new AgentForm(window, title, panel);
  }

  field(label: string): Locator {
    return this.panel.frame.getByLabel(label, { exact: true });
  }

  /** What a list shows. */
  chosen(label: string): Promise<string | null> {
    return this.field(label).locator('option:checked').textContent();
  }

  async fill(values: Record<string, string>): Promise<void> {
    for (const [label, value] of Object.entries(values)) {
      const field = this.field(label);
      await (LISTS.includes(label) ? field.selectOption({ label: value }) : field.fill(value));
    }
  }

  async says(text: string): Promise<void> {
    await vi.waitFor(async () => expect(await this.status.innerText()).toBe(text), PATIENCE);
  }

  async shows(text: string): Promise<void> {
    await this.panel.frame.locator('.note', { hasText: text }).waitFor();
  }

  /** By keyboard, since a notification may lie over the button. */
  async submit(): Promise<void> {
    await this.primary.focus();
    await this.window.page.keyboard.press('Enter');
  }

  async save(): Promise<void> {
    await this.submit();
    await this.closed();
  }

  async cancel(): Promise<void> {
    await this.panel.button('Cancel').focus();
    await this.window.page.keyboard.press('Enter');
    await this.closed();
  }

  async closed(): Promise<void> {
    await this.window.tabs(this.title).waitFor({ state: 'detached' });
    await this.panel.element.waitFor({ state: 'detached' });
  }

  /** Takes a screenshot in each theme at each width, and lists what is wrong in any. */
  async reviewLooks(name: string): Promise<string[]> {
    const { window, panel } = this;
    const found: string[] = [];
    for (const theme of ['light', 'high contrast', 'dark'] as const) {
      await window.useTheme(theme, panel);
      for (const [size, width] of Object.entries({ narrow: WIDTHS.narrow, wide: 900 })) {
        await this.#resize(width);
        await window.screenshot(`${name} ${theme} ${size}`);
        const sheet = panel.frame.locator('.sheet');
        if (await sheet.evaluate((each) => each.scrollWidth > each.clientWidth)) {
          found.push(`${theme}: scrolls sideways when ${size}`);
        }
      }
      found.push(...(await panel.violations()).map((each) => `${theme}: ${each}`));
    }
    return found;
  }

  async #resize(width: number): Promise<void> {
    const { page } = this.window;
    const sideBar = await page.locator('.part.sidebar').boundingBox();
    await this.window.setSideBarWidth(page.viewportSize().width - sideBar.x - width);
    const actual = () => this.panel.frame.locator('main').evaluate((main) => main.clientWidth);
    await vi.waitUntil(async () => Math.abs((await actual()) - width) < 10, PATIENCE);
  }
}

/** Waits until an agent is selected and has taken the keyboard, which would close a quick pick. */
export async function revealed(
  window: Workbench,
  name: string,
  focus: 'row' | 'composer' | 'terminal',
) {
  const { page, panel } = window;
  await window.treeRows(name).and(page.locator('[aria-selected=true]')).waitFor();
  const focused = {
    row: page.locator('.customview-tree .monaco-list:focus'),
    composer: panel.composer.and(panel.frame.locator(':focus')),
    terminal: page.locator('.xterm-helper-textarea:focus'),
  };
  await focused[focus].waitFor({ state: 'attached' });
}

/** The agents that the ledger of a folder has at this moment, by name. */
export async function recordedAgents(editor: Editor, folder: string) {
  const directory = path.join(roomStorage(editor.quipuHome, folder), 'ledger');
  const log = { info: () => {}, trace: () => {}, warn: () => {} };
  const store = await openSqliteStore({ directory, dist: DIST, readOnly: true, log });
  const agents = new Map<string, AgentIdentity>();
  try {
    for (const record of await readAll(store, {})) {
      if (record.verb === 'agent.identity') {
        agents.set(record.target.artifact, record.patch);
      } else if (record.verb === 'agent.removed') {
        agents.delete(record.target.artifact);
      }
    }
  } finally {
    await store.close();
  }
  return Object.fromEntries([...agents.values()].map((agent) => [agent.name, agent]));
}
