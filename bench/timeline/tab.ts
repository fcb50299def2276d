import type { Frame } from 'playwright-core';
import { settle, type BenchWindow } from '../panel/window';

/** The timeline's tab, used as a person would. */
export class TimelineTab {
  private constructor(
    private readonly window: BenchWindow,
    private readonly frame: Frame,
    /** From the click on the command to the paint of the first rows. */
    readonly openingMs: number,
  ) {}

  static async open(window: BenchWindow): Promise<TimelineTab> {
    await window.command('Quipu: Show Timeline');
    // Looking for the page would take the processor from it.
    await settle(2000);
    const frame = await window.frameWith('#records');
    const painted = await frame.evaluate(() => globalThis.window.timelineProbe.firstRows);
    const clicked = await window.page.evaluate(() => globalThis.window.timelineProbe.lastClick);
    if (painted === undefined) {
      throw new Error('The timeline never showed a row.');
    }
    return new TimelineTab(window, frame, painted - clicked);
  }

  async close(): Promise<void> {
    await this.window.command('View: Close All Editors');
    await settle();
  }

  countNodes(): Promise<number> {
    return this.frame.evaluate(() => globalThis.window.probes.countNodes());
  }

  /** Scrolls to the top, and times how long the rows above that take to come. */
  async scrollBack(): Promise<number> {
    return this.frame.locator('#records').evaluate(async (list) => {
      const first = list.querySelector('.record');
      const start = performance.now();
      list.scrollTop = 0;
      while (list.querySelector('.record') === first) {
        await new Promise(requestAnimationFrame);
      }
      return performance.now() - start;
    });
  }

  /** In megabytes, after a collection. The workbench shares this heap. */
  async heapSize(): Promise<number> {
    const { page } = this.window;
    const session = await page.context().newCDPSession(page);
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize } = await session.send('Runtime.getHeapUsage');
    await session.detach();
    return usedSize / 2 ** 20;
  }

  /** Times a search that has to look at every record, since its words are Quipu's own. */
  async searchInVain(): Promise<{ firstProgress: number; whole: number }> {
    const field = this.frame.getByRole('textbox', { name: 'Text or hash' });
    const start = performance.now();
    await field.fill('rewinds nothing');
    await this.frame.getByText(/^Looked at/).waitFor();
    const firstProgress = performance.now() - start;
    await this.frame.getByText('No record matches').waitFor();
    const whole = performance.now() - start;
    await field.fill('');
    await this.frame.locator('.record').first().waitFor();
    return { firstProgress, whole };
  }
}
