import { setTimeout as sleep } from 'node:timers/promises';
import { Routes, type APIThreadChannel } from 'discord-api-types/v10';
import { Serial } from '../../common/serial';
import { RefusalError } from '../gateway/contract';
import { readTitle } from '../lookup';
import { renderThreadName } from './render/thread-name';
import type { Thread } from './thread';

/** Discord lets a thread be renamed about twice in ten minutes. */
const MOST_RENAMES = 2;
const WINDOW_MS = 10 * 60_000;
const RETRY_MS = 5000;

/** Keeps a thread's name in step with its conversation's title. */
export class Renamer {
  readonly #runs = new Serial();
  /** When it was last renamed, oldest first. */
  #times: number[] = [];

  constructor(
    private readonly thread: Thread,
    private readonly signal: AbortSignal,
  ) {}

  /** Resolves when the thread has the latest title or never will, which can take minutes. */
  follow(): Promise<void> {
    return this.#runs.run(async () => {
      while (!(await this.#attempt())) {
        await sleep(RETRY_MS, undefined, { signal: this.signal });
      }
    });
  }

  /** False if it is worth another. */
  async #attempt(): Promise<boolean> {
    const { parts, link, bot } = this.thread;
    try {
      await bot.connected();
      await this.#rename();
      return true;
    } catch (error) {
      this.signal.throwIfAborted();
      if (error instanceof RefusalError) {
        parts.note({ bot: link.bot, text: `The thread keeps its name: ${error.message}` });
      }
      return error instanceof RefusalError;
    }
  }

  async #rename(): Promise<void> {
    const { bot, link } = this.thread;
    const route = Routes.channel(link.threadId);
    const present = await bot.request<APIThreadChannel>({ method: 'GET', route });
    if (present.name === (await this.#name())) {
      return;
    }
    const limiting = this.#times.at(-MOST_RENAMES) ?? -Infinity;
    const delay = Math.max(0, limiting + WINDOW_MS - performance.now());
    await sleep(delay, undefined, { signal: this.signal });
    // An archived thread takes no other change.
    const body = { name: await this.#name(), archived: false };
    await bot.request({ method: 'PATCH', route, body });
    this.#times = [...this.#times, performance.now()].slice(-MOST_RENAMES);
  }

  async #name(): Promise<string> {
    const { parts, link, scene } = this.thread;
    return renderThreadName(await readTitle(parts, link.scope), scene.agentName);
  }
}
