// The themes and widths in which a window is looked at.
import type { Page } from 'playwright-core';
import { vi } from 'vitest';
import type { Panel } from './panel';
import { PATIENCE } from './patience';
import type { Workbench } from './workbench';

const THEMES = {
  dark: { label: 'Dark Modern', kind: 'vscode-dark' },
  light: { label: 'Light Modern', kind: 'vscode-light' },
  'high contrast': { label: 'Dark High Contrast', kind: 'vscode-high-contrast' },
};

export type Theme = keyof typeof THEMES;

/** The narrowest side bar that the panel is made for, and a roomy one. */
export const WIDTHS = { narrow: 260, wide: 640 };

/** Resolves once the panel has the theme. */
export async function useTheme(window: Workbench, theme: Theme, panel: Panel): Promise<void> {
  const { label, kind } = THEMES[theme];
  const themed = panel.frame.locator(`body[data-vscode-theme-kind="${kind}"]`);
  if (!(await themed.isVisible())) {
    // Outside `useEditor`, a page that takes the focus as it loads closes the list.
    const attempt = { timeout: 15_000 };
    await vi.waitFor(async () => {
      await window.command('Preferences: Color Theme');
      await window.pickRows(THEMES.dark.label).first().waitFor(attempt);
      await window.pickInput.fill(label, attempt);
      await window.quickPick.row(label).click(attempt);
    }, PATIENCE);
    await themed.waitFor();
  }
}

/** Takes a screenshot in each theme at each width, and lists what axe-core finds in any. */
export async function reviewLooks(window: Workbench, name: string): Promise<string[]> {
  const found: string[] = [];
  for (const theme of ['light', 'high contrast', 'dark'] as const) {
    await window.useTheme(theme);
    for (const size of ['narrow', 'wide'] as const) {
      await window.setSideBarWidth(WIDTHS[size]);
      await window.screenshot(`${name} ${theme} ${size}`);
    }
    found.push(...(await window.panel.violations()).map((each) => `${theme}: ${each}`));
  }
  return found;
}

export async function setSideBarWidth(page: Page, width: number): Promise<void> {
  const box = await page.locator('.part.sidebar').boundingBox();
  if (!box) {
    throw new Error('The side bar is hidden.');
  }
  const { mouse } = page;
  await mouse.move(box.x + box.width, box.y + 15);
  await mouse.down();
  await mouse.move(box.x + width, box.y + 15);
  await mouse.up();
}
