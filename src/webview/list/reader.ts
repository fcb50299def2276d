import type { Position } from '../../ledger/folds/order';
import { BEGINNING } from '../state/transcript';
import { Items, type Address } from './items';
import { Pages } from './pages';
import { placeIn } from './places';
import { Viewport } from './viewport';

/** Leaves a little of what comes before an item in sight. */
const HEADROOM_PX = 24;
const FLASH_MS = 2000;

/** One conversation as it is being read, and the ways to move about in it. */
export class Reader {
  readonly items = new Items();
  readonly pages: Pages;
  readonly viewport: Viewport;

  constructor(readonly scope: string) {
    this.pages = new Pages(scope);
    this.viewport = new Viewport(this.pages, placeIn(scope));
  }

  goToBeginning(): Promise<void> {
    return this.viewport.goTo({ id: '', position: BEGINNING, part: 0, offset: 0 });
  }

  /** Brings the top of an item into view, unless it is there already. */
  async reveal(address: Address): Promise<HTMLElement | undefined> {
    const element = this.viewport.elementOf(address);
    if (!element || !isTopInView(element)) {
      await this.viewport.goTo({ ...address, offset: HEADROOM_PX });
    }
    return this.viewport.elementOf(address);
  }

  async showRow(id: string, position: Position): Promise<void> {
    const element = await this.reveal({ id, position, part: 0 });
    element?.focus({ preventScroll: true });
    element?.animate(
      {
        backgroundColor: ['var(--vscode-editor-findMatchHighlightBackground)', 'transparent'],
        boxShadow: ['inset 2px 0 var(--vscode-focusBorder)', 'inset 2px 0 transparent'],
      },
      { duration: FLASH_MS, easing: 'ease-in' },
    );
  }

  /** Goes to an open approval or question, which is mounted wherever the reader is. */
  async showRequest(id: string): Promise<void> {
    await this.viewport.goTo(undefined);
    const item = this.viewport.shown.get().find((each) => each.id === id);
    const element = item && (await this.reveal({ id, position: item.position, part: 0 }));
    // The card takes the focus and not a button, so that a stray key decides nothing.
    const card = element?.querySelector<HTMLElement>('[tabindex], input, textarea, select');
    (card ?? element)?.focus({ preventScroll: true });
  }
}

function isTopInView(element: HTMLElement): boolean {
  const view = element.closest('.scroller')?.getBoundingClientRect();
  const { top, height } = element.getBoundingClientRect();
  return (
    view !== undefined && top >= view.top && top + Math.min(height, view.height / 2) <= view.bottom
  );
}
