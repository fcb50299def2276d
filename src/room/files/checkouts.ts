import { existsSync } from 'node:fs';
import path from 'node:path';
import { Emitter, type Disposable } from '../../common/emitter';
import { pathBelow } from '../../policy/path-below';
import { realPath } from '../permissions/real-path';
import { openCheckout } from './checkout/checkout';
import type { Checkout, CheckoutSite } from './checkout/contract';

/** The room's own folder, and each worktree or other folder that one of its agents works in. */
export class Checkouts {
  /** The real path of the room's folder. */
  readonly root: string;
  readonly #open = new Map<string, Checkout>();
  readonly #watched = new Map<string, Checkout>();
  readonly #exclusions = new Set<(file: string) => boolean>();
  readonly #changed = new Emitter<void>();

  constructor(
    private readonly site: CheckoutSite,
    private readonly agentFolders: () => string[],
  ) {
    this.root = realPath(site.folder);
  }

  /** By folder. */
  get watched(): ReadonlyMap<string, Checkout> {
    return this.#watched;
  }

  /** The name of a file in the ledger. */
  pathOf(file: string): string {
    return path.relative(this.root, file).split(path.sep).join('/');
  }

  fileOf(name: string): string {
    return path.resolve(this.root, name);
  }

  /** The folder of the innermost checkout that holds a real path. */
  folderAround(file: string): string | undefined {
    const elsewhere = this.agentFolders()
      .map((folder) => realPath(folder))
      .filter((folder) => pathBelow(folder, file) !== undefined)
      .filter((folder) => !this.#isInRoom(folder) || existsSync(path.join(folder, '.git')));
    const folders = this.#isInRoom(file) ? [this.root, ...elsewhere] : elsewhere;
    return folders.sort((a, b) => b.length - a.length)[0];
  }

  around(file: string): Checkout | undefined {
    const folder = this.folderAround(file);
    return folder === undefined ? undefined : this.#get(folder);
  }

  /** Keeps files that Quipu itself writes from being tracked. */
  exclude(matches: (file: string) => boolean): Disposable {
    this.#exclusions.add(matches);
    return { dispose: () => this.#exclusions.delete(matches) };
  }

  isDenied(file: string): Promise<boolean> {
    return this.site.isDenied(file);
  }

  /** Whether Quipu may keep what the file holds. */
  async tracks(file: string): Promise<boolean> {
    return Boolean(await this.around(file)?.tracks(file)) && !(await this.#isLeftOut(file));
  }

  /** The same for a name from a surface, which throws unless Quipu may. */
  async trackedFile(name: string): Promise<string> {
    const file = this.fileOf(name);
    if (!(await this.tracks(file))) {
      throw new Error(`${name} is ignored, denied, or outside the folders of this room’s agents.`);
    }
    return file;
  }

  /** Watches the checkout around an agent's folder. Answers with its trouble, if it has any. */
  async watch(agentFolder: string): Promise<string | undefined> {
    const folder = this.folderAround(realPath(agentFolder)) ?? this.root;
    const checkout = this.#get(folder);
    this.#watched.set(folder, checkout);
    await checkout.watch();
    return checkout.trouble;
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map((checkout) => checkout.close()));
  }

  async #isLeftOut(file: string): Promise<boolean> {
    return [...this.#exclusions].some((matches) => matches(file)) || this.site.isDenied(file);
  }

  #isInRoom(file: string): boolean {
    return pathBelow(this.root, file) !== undefined;
  }

  #get(folder: string): Checkout {
    let checkout = this.#open.get(folder);
    if (!checkout) {
      checkout = openCheckout({ ...this.site, folder, isDenied: (file) => this.#isLeftOut(file) });
      checkout.onDidChange(() => this.#changed.emit());
      this.#open.set(folder, checkout);
    }
    return checkout;
  }
}
