import path from 'node:path';
import { changesOf, type Group } from './changes';
import type { Change, Changes, CheckoutSite, Switch } from './contract';
import { stampOf, statsOf } from './disk';
import { Head, type Journey } from './git/head';
import { rewritingOf } from './git/placed';
import type { Repositories } from './git/repositories';
import type { Repository } from './git/repository';
import { unmodifiedFiles } from './git/unmodified';
import { Memory } from './memory';
import { paced } from './paced';
import { settle } from './settle';
import type { Batch, Tracking } from './tracking';
import { Events } from './watch/events';
import { Tree, type Bounds, type Touched } from './watch/tree';

export interface Surroundings {
  site: CheckoutSite;
  repositories: Repositories;
  tracking: Tracking;
  bounds: Bounds;
  signal: AbortSignal;
  notify: () => void;
}

/** With more nested repositories, the time to start would have no bound. */
const ASKING_GIT_MS = 10_000;

/** A folder while it is watched: joins what the disk, git and the memory know into changes. */
export class Observer {
  readonly #events: Events;
  readonly #tree: Tree;
  readonly #memory = new Memory();
  readonly #heads = new Map<Repository, Head>();
  readonly #rules = new Map<Repository, string>();

  constructor(private readonly around: Surroundings) {
    const { site, notify, bounds, signal } = around;
    this.#events = new Events(site.folder, site.scratch, notify);
    this.#tree = new Tree(site.folder, this.#events, bounds, signal);
  }

  async start(): Promise<void> {
    const { site, repositories, tracking } = this.around;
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
        blobs.forEach((blob, file) => this.#memory.refer(file, blob));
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
    const heard = this.#events.take();
    const journeys = new Map(
      await Promise.all(
        heads.map(async (head) => [head.repository, await head.takeJourney()] as const),
      ),
    );
    const batch = this.around.tracking.batch();
    const touched = await this.#tree.update(heard, batch);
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
    return this.#explain(files, touched, journeys);
  }

  close(): void {
    this.#events.close();
    this.#memory.clear();
  }

  async #explain(
    files: string[],
    touched: Touched,
    journeys: Map<Repository, Journey | undefined>,
  ): Promise<Changes> {
    const { site, repositories } = this.around;
    const byRepository = repositories.group(files);
    const inRepositories = new Set([...byRepository.values()].flat());
    const groups: Group[] = [{ files: files.filter((file) => !inRepositories.has(file)) }];
    let switched: Switch | undefined;

    for (const repository of new Set([...journeys.keys(), ...byRepository.keys()])) {
      const group: Group = { repository, files: byRepository.get(repository) ?? [] };
      groups.push(group);
      const journey = journeys.get(repository);
      if (journey) {
        const { from, to, legs, isOtherBranch } = journey;
        const where = { folder: site.folder, touched: group.files };
        const { fileCount, placements } = await rewritingOf(repository, legs, where);
        const isOwn = repository === repositories.around(site.folder);
        if (fileCount > 0 || (isOwn && isOtherBranch)) {
          switched ??= { from, to, fileCount: 0 };
          switched.fileCount += fileCount;
        }
        if (fileCount > 0 || legs.some(({ type }) => type === 'rewrite')) {
          group.placements = placements;
        }
      }
    }

    const changes: Change[][] = [];
    for (const group of groups.filter((each) => each.files.length > 0)) {
      changes.push(await changesOf(group, touched, this.#memory));
    }
    return switched ? { files: changes.flat(), switched } : { files: changes.flat() };
  }

  async #counts(file: string, batch: Batch): Promise<boolean> {
    this.around.signal.throwIfAborted();
    return (
      (await batch.tracksFile(file)) && !(await this.around.site.isDenied(file).catch(() => true))
    );
  }

  /** The workspace's own comes first. A nested one is looked at only when its files change. */
  async #headsConcerned(): Promise<Head[]> {
    const { site, repositories } = this.around;
    const inside = [...this.#events.paths].filter((entry) => entry !== site.folder);
    const concerned = repositories.group([path.join(site.folder, '.git'), ...inside]);
    return Promise.all([...concerned.keys()].map((repository) => this.#headOf(repository)));
  }

  async #headOf(repository: Repository): Promise<Head> {
    let head = this.#heads.get(repository);
    if (!head) {
      this.#events.watchHead(repository.gitDir);
      this.#rules.set(repository, rulesStampOf(repository));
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
