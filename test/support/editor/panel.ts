import type { FrameLocator, Locator, Page } from 'playwright-core';
import { vi } from 'vitest';
import { seriousViolations } from './accessibility';
import { PATIENCE } from './patience';

const ANY_FRAME = 'iframe.webview.ready[src*="extensionId=quipu.quipu"]';

/** A conversation panel. The side panel's locators find it again after a reload or a crash. */
export class Panel {
  /** Selects the frame of the side panel. */
  static readonly FRAME = `${ANY_FRAME}[src*="purpose=webviewView"]`;
  static readonly TAB_FRAMES = `${ANY_FRAME}:not([src*="purpose=webviewView"])`;
  /** The element of the workbench that holds the page. */
  readonly element: Locator;
  readonly frame: FrameLocator;
  readonly composer: Locator;
  readonly messages: Locator;
  /** Those that the ledger has, and so the page also has all that came before them. */
  readonly replies: Locator;
  /** The replies that are shown ahead of the ledger. */
  readonly previews: Locator;
  readonly tools: Locator;
  /** The open requests for approval. */
  readonly prompts: Locator;
  readonly scroller: Locator;

  constructor(page: Page, frameSelector = Panel.FRAME) {
    this.element = page.locator(frameSelector);
    this.frame = this.element.contentFrame().frameLocator('#active-frame');
    this.composer = this.frame.getByRole('textbox', { name: 'Message', exact: true });
    this.messages = this.frame.getByRole('article', { name: 'You' });
    const anyReply = this.frame.getByRole('article', { name: 'Reply' });
    this.replies = anyReply.and(this.frame.locator('[data-saved=true]'));
    this.previews = anyReply.and(this.frame.locator('[data-saved=false]'));
    this.tools = this.frame.locator('.tool');
    this.prompts = this.frame.getByRole('region', { name: /\?$/ });
    this.scroller = this.frame.locator('.scroller');
  }

  async send(...lines: string[]): Promise<void> {
    await this.composer.fill(lines.join('\n'));
    await this.composer.press('Enter');
  }

  button(name: string): Locator {
    return this.frame.getByRole('button', { name, exact: true });
  }

  card(title: string): Locator {
    return this.frame.getByRole('region', { name: title, exact: true });
  }

  endings(title: 'Stopped' | 'Failed' | 'Interrupted'): Locator {
    return this.frame.getByRole('note', { name: title });
  }

  /** Waits for a reply that contains the text. */
  async reply(text: string | RegExp): Promise<void> {
    await this.replies.filter({ hasText: text }).first().waitFor();
  }

  /**
   * Waits until the page has put the caret in this agent's composer. The keyboard may be elsewhere:
   * a tree that VS Code redraws just as it loses the focus takes that back.
   */
  async caretFor(agent: string): Promise<void> {
    const composer = this.frame.getByPlaceholder(`Ask ${agent}.`);
    await vi.waitUntil(
      () => composer.evaluate((box) => box === box.ownerDocument.activeElement),
      PATIENCE,
    );
  }

  /** Waits until keys would go to this page. */
  async focused(): Promise<void> {
    const root = this.frame.locator('#root');
    await vi.waitUntil(() => root.evaluate((page) => page.ownerDocument.hasFocus()), PATIENCE);
  }

  /** Waits until no turn is running. */
  async idle(): Promise<void> {
    await this.button('Stop').waitFor({ state: 'hidden' });
  }

  /** What axe-core finds serious or critical. */
  violations(): Promise<string[]> {
    return seriousViolations(this.frame.locator('#root'));
  }

  text(): Promise<string> {
    return this.frame.locator('#root').innerText();
  }
}
