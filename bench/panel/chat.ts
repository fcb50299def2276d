import { randomUUID } from 'node:crypto';
import type { Frame, Locator } from 'playwright-core';
import type { TurnTimes, TypingTimes } from './probes/main';
import { median } from '../report';
import { settle, type BenchWindow } from './window';

const QUIPU = '#root textarea[aria-label="Message"]';
const SENTENCE = 'please explain the second change again';
const KEY_GAP_MS = 60;

/** Quipu's panel or the bare one, used as a person would. */
export class Chat {
  readonly #input: Locator;

  private constructor(private readonly frame: Frame) {
    this.#input = frame.getByRole('textbox', { name: 'Message', exact: true });
  }

  static async bare(window: BenchWindow): Promise<Chat> {
    await window.command('Bare: Focus on Bare Chat View');
    const chat = new Chat(await window.frameWith('#bare'));
    await settle();
    return chat;
  }

  /** A new conversation, whose agent has had the time to start. */
  static async quipu(window: BenchWindow): Promise<Chat> {
    await window.command('Quipu: New Conversation');
    return Chat.shown(window);
  }

  /** The conversation that is on its way into the side panel. */
  static async shown(window: BenchWindow): Promise<Chat> {
    const chat = new Chat(await window.frameWith(QUIPU));
    await settle(2000);
    return chat;
  }

  /** Reloads the window, and times how long the end of the conversation takes to be back in view. */
  static async reopened(
    window: BenchWindow,
  ): Promise<{ chat: Chat; sincePage: number; sinceReload: number }> {
    const { page } = window;
    const loaded = page.waitForEvent('load');
    await window.command('Developer: Reload Window');
    await loaded;
    // Looking for the panel would take the processor from it.
    await window.ready();
    const frame = await window.frameWith(QUIPU);
    const opening = await frame.evaluate(() => globalThis.window.probes.opening);
    if (!opening) {
      throw new Error('The conversation did not come back into view.');
    }
    const reloaded = await page.evaluate(() => performance.timeOrigin);
    const { sincePage, time } = opening;
    return { chat: new Chat(frame), sincePage, sinceReload: time - reloaded };
  }

  async turn(workload: string, count = 0): Promise<TurnTimes> {
    const id = randomUUID().slice(0, 8);
    await this.#input.fill(`${workload} ${count} ${id}`);
    await settle(300);
    const times = this.frame.evaluate((turn) => window.probes.watchTurn(turn), id);
    await settle(100);
    await this.frame.page().keyboard.press('Enter');
    return times;
  }

  /** The median over the keys of one sentence. */
  async keyToPaint(): Promise<number> {
    return median((await this.typeSentence()).keys);
  }

  async typeSentence(): Promise<TypingTimes> {
    await this.#input.click();
    await settle(500);
    const watch = await this.frame.evaluateHandle(() => window.probes.watchKeys());
    await this.#input.pressSequentially(SENTENCE, { delay: KEY_GAP_MS });
    const measured = await watch.evaluate((end) => end());
    if (measured.keys.length !== SENTENCE.length) {
      throw new Error(`Only ${measured.keys.length} of ${SENTENCE.length} keys reached the page.`);
    }
    await this.#input.clear();
    return measured;
  }

  async waitFor(text: string): Promise<void> {
    await this.frame.getByText(text).last().waitFor();
  }

  countNodes(): Promise<number> {
    return this.frame.evaluate(() => window.probes.countNodes());
  }
}
