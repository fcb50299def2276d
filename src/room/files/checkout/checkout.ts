import { setMaxListeners } from 'node:events';
import path from 'node:path';
import { Emitter, type Disposable } from '../../../common/emitter';
import { codeOf, messageOf } from '../../../common/errors';
import type { Changes, Checkout, CheckoutSite } from './contract';
import { Repositories } from './git/repositories';
import type { GitWork } from './git/repository';
import { Observer } from './observer';
import { Tracking } from './tracking';
import type { Bounds } from './watch/tree';

const BOUNDS: Bounds = { folders: 30_000, files: 300_000, walkMs: 30_000 };
const RETRY_MS = 250;

/** Touches neither the disk nor git until it is used. */
export function openCheckout(site: CheckoutSite, bounds = BOUNDS): Checkout {
  return new FolderCheckout(site, bounds);
}

class FolderCheckout implements Checkout {
  trouble: string | undefined;
  readonly #changed = new Emitter<void>();
  readonly #stopped = new AbortController();
  readonly #repositories: Repositories;
  readonly #tracking: Tracking;
  #observer: Observer | undefined;
  #started: Promise<void> | undefined;
  #taking: Promise<unknown> | undefined;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly site: CheckoutSite,
    private readonly bounds: Bounds,
  ) {
    // Each running git listens.
    setMaxListeners(0, this.#stopped.signal);
    this.#repositories = new Repositories(site, this.#stopped.signal);
    this.#tracking = new Tracking(site, this.#repositories);
  }

  tracks(file: string): Promise<boolean> {
    return this.#tracking.tracks(file);
  }

  gitWork(file: string): GitWork {
    return this.#repositories.around(path.dirname(file))?.work();
  }

  watch(): Promise<void> {
    return (this.#started ??= this.#start().catch((error: unknown) => this.#giveUp(error)));
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  takeChanges(): Promise<Changes> {
    const taking = this.#take().catch((error: unknown) => this.#giveUp(error));
    this.#taking = taking;
    return taking.then((changes) => changes ?? { files: [] });
  }

  async close(): Promise<void> {
    this.#stopped.abort();
    await Promise.all([this.#started, this.#taking]);
    this.#stopWatching();
  }

  async #start(): Promise<void> {
    const { signal } = this.#stopped;
    signal.throwIfAborted();
    this.#observer = new Observer({
      site: this.site,
      bounds: this.bounds,
      repositories: this.#repositories,
      tracking: this.#tracking,
      signal,
      notify: () => this.#changed.emit(),
    });
    await this.#observer.start();
  }

  async #take(): Promise<Changes | undefined> {
    await this.#started;
    clearTimeout(this.#retry);
    const changes = await this.#observer?.take();
    if (this.#observer && !changes) {
      this.#retry = setTimeout(() => this.#changed.emit(), RETRY_MS).unref();
    }
    return changes;
  }

  /** Gives all its watches back, since other programs need them too. */
  #giveUp(error: unknown): undefined {
    this.#stopWatching();
    if (!this.#stopped.signal.aborted) {
      this.trouble = `Changes made by shell commands or other programs in ${this.site.folder} are not noticed: ${reasonOf(error)}.`;
      this.site.log.warn(this.trouble);
    }
  }

  #stopWatching(): void {
    clearTimeout(this.#retry);
    this.#observer?.close();
    this.#observer = undefined;
  }
}

function reasonOf(error: unknown): string {
  const isLimit =
    process.platform === 'linux' && (error as { syscall?: string }).syscall === 'watch';
  if (isLimit && (codeOf(error) === 'ENOSPC' || codeOf(error) === 'EMFILE')) {
    const setting = codeOf(error) === 'ENOSPC' ? 'max_user_watches' : 'max_user_instances';
    return `the system's limit on file watches is reached (raise fs.inotify.${setting})`;
  }
  return messageOf(error);
}
