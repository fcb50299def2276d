import path from 'node:path';
import { ABSENT } from '../../../ledger/files/snapshot';
import { changesOf } from './changes';
import type { Change, Changes, CheckoutSite } from './contract';
import { stampOf, statsOf } from './disk';
import { explain } from './explain';
import { Head } from './git/head';
import type { Repositories } from './git/repositories';
import type { Repository } from './git/repository';
import { unmodifiedFiles } from './git/unmodified';
import { Memory } from './memory';
import { paced } from './paced';
import { settle } from './settle';
import type { Batch, Tracking } from './tracking';
import { Events } from './watch/events';
import { Tree, type Bounds, type Touched } from './watch/tree';

export interface Parts {
  site: CheckoutSite;
  repositories: Repositories;
  tracking: Tracking;
  bounds: Bounds;
  signal: AbortSignal;
  notify: () => void;
}

/** A folder may hold any number of repositories. The rest go without git's objects. */
const ASKING_GIT_MS = 10_000;

/** A folder while it is watched: joins what the disk, git and the memory know into changes. */
export class Observer {
  readonly #events: Events;
  readonly #tree: Tree;
  readonly #memory = new Memory();
  readonly #heads = new Map<Repository, Head>();
  readonly #postponed: Touched = new Map();
  readonly #rules = new Map<Repository, string>();

  constructor(private readonly parts: Parts) {
    const { site, notify, bounds, signal } = parts;
    this.#events = new Events(site.folder, site.scratch, notify);
    this.#tree = new Tree(site.folder, this.#events, bounds, signal);
  }

  async start(): Promise<void> {
    const { site, repositories, tracking } = this.parts;
    const batch = tracking.batch();
    await this.#tree.update({ paths: new Set() }, batch);

    const deadline = Date.now() + ASKING_GIT_MS;
    for (const folder of new Set([site.folder, ...this.#tree.tops])) {
      const repository = repositories.around(folder);
      if (repository && Date.now() < deadline) {
        const [blobs] = await Promise.all([
          unmodifiedFiles(repository, folder),
          this.#headOf(repository),
        ]);
        for await (const [file, blob] of paced(blobs)) {
          this.#memory.refer(file, blob);
        }
      }
    }
    await this.#memory.fill(this.#tree.files(), (file) => this.#counts(file, batch));

    // Of a file that changed meanwhile, the memory may have either version.
    await this.#events.drain();
    this.#events.paths.forEach((file) => this.#memory.take(file));
  }

  /** Undefined while a running checkout holds the changes back. */
  async take(): Promise<Changes | undefined> {
    const heads = await settle(this.#events, () => this.#headsConcerned());
    if (!heads) {
      return undefined;
    }
    const activity = activityOf(heads);
    const heard = this.#events.take();
    const journeys = new Map(
      await Promise.all(
        heads.map(async (head) => [head.repository, await head.takeJourney()] as const),
      ),
    );
    const batch = this.parts.tracking.batch();
    const touched = await this.#tree.update(heard, batch);
    this.#postponed.forEach((wasThere, file) => touched.set(file, wasThere));
    this.#postponed.clear();
    if (this.#haveRulesChanged([...journeys.keys()], touched)) {
      const adopted = await this.#tree.reconsider(batch);
      await this.#memory.fill(adopted.keys(), (file) => this.#counts(file, batch));
    }

    const files: string[] = [];
    for await (const file of paced(touched.keys())) {
      if (await this.#counts(file, batch)) {
        files.push(file);
      } else {
        this.#memory.take(file);
      }
    }
    const { groups, switched } = await explain(files, journeys, this.parts);
    const changes: Change[][] = [];
    for (const group of groups) {
      changes.push(await changesOf(group, touched, this.#memory));
    }

    // One git command often follows another, and then the files just read may be the next one's.
    if (groups.some(({ placements }) => placements) && activityOf(heads) !== activity) {
      changes
        .splice(0)
        .flat()
        .forEach((change) => this.#putBack(change));
      this.parts.notify();
    }
    return switched ? { files: changes.flat(), switched } : { files: changes.flat() };
  }

  close(): void {
    this.#events.close();
    this.#memory.clear();
  }

  /** Leaves a change for the next take, as if it had not been looked at. */
  #putBack({ file, earlier }: Change): void {
    this.#memory.hold(file, earlier ?? ABSENT);
    this.#postponed.set(file, earlier?.type !== 'absent');
    this.#events.paths.add(file);
  }

  async #counts(file: string, batch: Batch): Promise<boolean> {
    this.parts.signal.throwIfAborted();
    return (
      (await batch.tracksFile(file)) && !(await this.parts.site.isDenied(file).catch(() => true))
    );
  }

  /** The workspace's own comes first. A nested one is looked at only when its files change. */
  async #headsConcerned(): Promise<Head[]> {
    const { site, repositories } = this.parts;
    const inside = [...this.#events.paths].filter((entry) => entry !== site.folder);
    const concerned = repositories.group([path.join(site.folder, '.git'), ...inside]);
    return Promise.all([...concerned.keys()].map((repository) => this.#headOf(repository)));
  }

  async #headOf(repository: Repository): Promise<Head> {
    let head = this.#heads.get(repository);
    if (!head) {
      if (repository === this.parts.repositories.around(this.parts.site.folder)) {
        this.#events.watchHead(repository.gitDir);
      }
      head = await Head.follow(repository);
      this.#heads.set(repository, head);
    }
    return head;
  }

  #haveRulesChanged(repositories: Repository[], touched: Touched): boolean {
    const changed = repositories.filter((each) => this.#rules.get(each) !== rulesStampOf(each));
    changed.forEach((each) => this.#rules.set(each, rulesStampOf(each)));
    return (
      changed.length > 0 || [...touched.keys()].some((file) => path.basename(file) === '.gitignore')
    );
  }
}

function rulesStampOf(repository: Repository): string {
  const exclude = statsOf(path.join(repository.commonDir, 'info/exclude'));
  return `${repository.stamp('index')} ${stampOf(exclude)}`;
}

function activityOf(heads: Head[]): string {
  return heads.map((head) => head.stamp() + head.repository.stamp('index.lock', 'index')).join();
}
