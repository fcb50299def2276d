import type { Frame, Locator } from 'playwright-core';
import { STEADY_RATE } from './agent/workloads';
import { Chat } from './chat';
import { settle, type BenchWindow } from './window';

const NAMES = Array.from({ length: 10 }, (_, index) => `Agent ${index + 1}`);

/** Ten running agents, in the agent list and on the dashboard, and the conversation of the first. */
export class Team {
  private constructor(
    readonly chat: Chat,
    private readonly dashboard: Frame,
  ) {}

  static async open(window: BenchWindow): Promise<Team> {
    await window.openFolderWith(
      NAMES.map((name) => ({ name, type: 'load', activation: 'active' })),
    );
    await window.command('Quipu: Show Dashboard');
    const dashboard = await window.frameWith('.add-agent');
    await dashboard.getByRole('status').getByText(`${NAMES.length} idle`).waitFor();
    await dashboard.getByRole('button', { name: NAMES[0], exact: true }).click();
    return new Team(await Chat.shown(window), dashboard);
  }

  /** Resolves once all of them stream, which they go on doing for that long. */
  async stream(seconds: number): Promise<void> {
    for (const name of NAMES) {
      const prompt = this.dashboard.getByRole('textbox', {
        name: `Message to ${name}`,
        exact: true,
      });
      await prompt.fill(`steady ${seconds * STEADY_RATE} team`);
      await prompt.press('Enter');
    }
    await this.#allWorking().waitFor();
    await this.chat.waitFor('tighten the cache');
    await settle(2000);
  }

  async checkStreaming(): Promise<void> {
    if (!(await this.#allWorking().isVisible())) {
      throw new Error('Not all the agents streamed until the end of the measurement.');
    }
  }

  #allWorking(): Locator {
    return this.dashboard.getByRole('status').getByText(`${NAMES.length} working`);
  }
}
