import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { statsOf } from '../disk';
import { isNeverTracked } from '../names';
import { paced } from '../paced';
import type { Batch } from '../tracking';
import type { Events, Heard } from './events';

export interface Bounds {
  folders: number;
  files: number;
  walkMs: number;
}

/** The files that something may have happened to, each with whether it was there before. */
export type Touched = Map<string, boolean>;

interface Folder {
  inode: number;
  /** Also the ignored ones, which are not new if they come to be tracked. */
  files: Set<string>;
  folders: Set<string>;
}

interface Pass {
  tracking: Batch;
  touched: Touched;
  deadline: number;
}

/** The names in the tracked folders, each of which is watched before it is listed. */
export class Tree {
  /** The folders that held a `.git` when they were listed. */
  readonly tops = new Set<string>();
  readonly #folders = new Map<string, Folder>();
  readonly #passedOver = new Set<string>();
  #fileCount = 0;

  constructor(
    private readonly root: string,
    private readonly events: Events,
    private readonly bounds: Bounds,
    private readonly signal: AbortSignal,
  ) {}

  *files(): Generator<string> {
    for (const [folder, { files }] of this.#folders) {
      for (const name of files) {
        yield path.join(folder, name);
      }
    }
  }

  /** Catches up with what was heard. The first call walks the whole folder. */
  async update({ paths, lostSince }: Heard, tracking: Batch): Promise<Touched> {
    const pass = this.#begin(tracking);
    const entries = new Set([...paths].map((entry) => this.#outermostUnknown(entry)));
    if (lostSince !== undefined || !this.#folders.has(this.root)) {
      [this.root, ...this.#folders.keys()].forEach((folder) => entries.add(folder));
    }
    for await (const entry of paced(entries)) {
      await this.#visit(entry, pass);
    }
    if (lostSince !== undefined) {
      for await (const file of paced(this.files())) {
        if (!pass.touched.has(file) && (statsOf(file)?.ctimeMs ?? Infinity) >= lostSince) {
          pass.touched.set(file, true);
        }
      }
    }
    return pass.touched;
  }

  /** Takes in the folders that other rules, or a `git add`, have made tracked. */
  async reconsider(tracking: Batch): Promise<Touched> {
    const pass = this.#begin(tracking);
    for await (const folder of paced([...this.#passedOver])) {
      if (await tracking.tracksFolder(folder)) {
        this.#passedOver.delete(folder);
        await this.#visit(folder, pass);
      }
    }
    return pass.touched;
  }

  #begin(tracking: Batch): Pass {
    return { tracking, touched: new Map(), deadline: performance.now() + this.bounds.walkMs };
  }

  /** A recursive watch also tells of paths deep inside a folder that is new or ignored. */
  #outermostUnknown(entry: string): string {
    const parent = path.dirname(entry);
    return entry.length <= this.root.length || this.#folders.has(parent)
      ? entry
      : this.#outermostUnknown(parent);
  }

  async #visit(entry: string, pass: Pass): Promise<void> {
    const parent = this.#folders.get(path.dirname(entry));
    if (!parent && entry !== this.root) {
      return;
    }
    const stats = statsOf(entry);
    const isFolder = stats?.isDirectory() ?? false;
    if (!isFolder || (this.#folders.get(entry)?.inode ?? stats?.ino) !== stats?.ino) {
      this.#drop(entry, pass);
    }
    if (parent) {
      this.#setFile(parent, entry, stats !== undefined && !isFolder, pass);
    }
    if (!stats || !isFolder || this.#passedOver.has(entry)) {
      return;
    }
    parent?.folders.add(path.basename(entry));
    if (!parent || this.#folders.has(entry) || (await pass.tracking.tracksFolder(entry))) {
      await this.#list(entry, stats.ino, pass);
    } else {
      this.#passedOver.add(entry);
    }
  }

  /** Also for a known folder, since one that was removed and made again may get the same inode. */
  async #list(folder: string, inode: number, pass: Pass): Promise<void> {
    this.signal.throwIfAborted();
    this.events.watchFolder(folder);
    const node = this.#folders.get(folder) ?? { inode, files: new Set(), folders: new Set() };
    this.#folders.set(folder, node);
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    this.#checkBounds(entries.length - node.files.size, pass);

    const missing = new Set([...node.files, ...node.folders]);
    for await (const entry of paced(entries)) {
      const { name } = entry;
      const isKnown = (entry.isDirectory() ? node.folders : node.files).has(name);
      const wasThere = missing.delete(name);
      if (name === '.git') {
        this.tops.add(folder);
      } else if (isKnown || isNeverTracked(name)) {
        continue;
      } else if (entry.isDirectory() || wasThere) {
        await this.#visit(path.join(folder, name), pass);
      } else {
        this.#setFile(node, path.join(folder, name), true, pass);
      }
    }
    for await (const name of paced(missing)) {
      await this.#visit(path.join(folder, name), pass);
    }
  }

  #setFile({ files }: Folder, file: string, isThere: boolean, { touched }: Pass): void {
    const name = path.basename(file);
    const wasThere = files.delete(name);
    if (isThere) {
      files.add(name);
    }
    this.#fileCount += Number(isThere) - Number(wasThere);
    if ((wasThere || isThere) && !touched.has(file)) {
      touched.set(file, wasThere);
    }
  }

  #drop(folder: string, pass: Pass): void {
    const node = this.#folders.get(folder);
    if (node) {
      node.files.forEach((name) => this.#setFile(node, path.join(folder, name), false, pass));
      node.folders.forEach((name) => this.#drop(path.join(folder, name), pass));
      this.events.unwatch(folder);
    }
    this.#folders.get(path.dirname(folder))?.folders.delete(path.basename(folder));
    this.#folders.delete(folder);
    this.#passedOver.delete(folder);
    this.tops.delete(folder);
  }

  #checkBounds(moreFiles: number, { deadline }: Pass): void {
    const { folders, files, walkMs } = this.bounds;
    if (this.#folders.size > folders) {
      throw new Error(`it has more than ${folders.toLocaleString('en')} folders`);
    }
    if (this.#fileCount + moreFiles > files) {
      throw new Error(`it has more than ${files.toLocaleString('en')} files`);
    }
    if (performance.now() > deadline) {
      throw new Error(`listing its files took more than ${walkMs / 1000} seconds`);
    }
  }
}
