import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../common/errors';
import { Serial } from '../common/serial';
import type { Hash, Interaction } from '../ledger/record';
import { preference } from '../room/team/preferences';
import { knotsOf, type Knot } from './format/definitions';
import type { Intake } from './intake';
import { runOf, type Story } from './journal';
import { tieOffFile } from './output/layout';
import type { RigParts } from './parts';
import type { Entry } from './queue';
import { changedFiles } from './run/changed-files';
import { commitRun } from './run/commit';
import { Run } from './run/run';

const GIT_POLL_MS = 250;

/** Works through the queue. Each step is on record, so after a crash it goes on from the last. */
export class Runner {
  /** By the id of their entry. */
  readonly running = new Map<string, { run: Run; done: Promise<void> }>();
  /** What git is in the middle of, while that keeps a run or a commit waiting. */
  gitWork: string | undefined;
  /** Entries whose records could not be written. Trying again at once would only pay again. */
  readonly #stuck = new Set<string>();
  readonly #commits = new Serial();

  constructor(
    private readonly parts: RigParts,
    private readonly intake: () => Intake,
  ) {}

  /** The entries that could start now. One whose knot is broken or gone waits for it. */
  get due(): { entry: Entry; knot: Knot }[] {
    const { queue, pace } = this.parts;
    const delayed = new Set(pace.delaysAmong(queue.entries).map(({ entry }) => entry.id));
    const busy = [...this.running.values()].map(({ run }) => run.entry);
    const free = knotsOf(this.parts.definition()).filter(
      ({ loom, id }) => !busy.some((entry) => entry.loom === loom && entry.knot === id),
    );
    return queue.entries.flatMap((entry) => {
      const knot = free.find(({ loom, id }) => loom === entry.loom && id === entry.knot);
      return knot && !this.#stuck.has(entry.id) && !delayed.has(entry.id) ? { entry, knot } : [];
    });
  }

  proceed(): void {
    const { room, changed, warn } = this.parts;
    while (this.running.size < preference(room, 'quipu.rig.concurrency')) {
      const [next] = this.due;
      if (!next) {
        return;
      }
      const { id } = next.entry;
      const run = new Run(this.parts, this.intake(), next.knot, next.entry);
      const done = this.#see(run).catch((error: unknown) => {
        this.#stuck.add(id);
        if (!room.closing.aborted) {
          warn(`The run of ${next.knot.id} stays in the queue: ${messageOf(error)}`);
        }
      });
      this.running.set(id, { run, done });
      void done.then(() => {
        this.running.delete(id);
        changed();
      });
    }
  }

  /** What is running stays in the queue. */
  async interrupt(): Promise<void> {
    const all = [...this.running.values()];
    all.forEach(({ run }) => run.stop('interrupted'));
    await Promise.all(all.map(({ done }) => done));
  }

  async #see(run: Run): Promise<void> {
    const { journal, queue, pace, statuses, tell } = this.parts;
    const { id } = run.entry;
    let story = await journal.story(id);
    if (!story.ended) {
      await this.#awaitGit(run);
      if (!(await this.#perform(run, story))) {
        return;
      }
      story = await journal.story(id);
    }
    if (story.ended && !story.committed && !(await this.#finish(run, story, story.ended))) {
      return;
    }
    const view = runOf(await journal.story(id));
    queue.remove(id);
    pace.forget(id);
    if (view) {
      statuses.addRun(view);
      tell({ type: 'runEnded', run: view });
    }
  }

  /** False if it was interrupted. */
  async #perform(run: Run, story: Story): Promise<boolean> {
    const { journal, causes, definition } = this.parts;
    const { id, loom, knot, file, kind } = run.entry;
    const task = { rig: definition().name, loom, knot, file, kind };
    const queued = story.queued?.hash ?? this.#adopt(id, task);
    const ending = await run.perform(story, queued).finally(causes.noteRun(id));
    if (ending) {
      const patch = { ...task, ...ending, scope: run.scope };
      await journal.note(id, { verb: 'run.ended', patch }, [queued]).saved;
    }
    return ending !== undefined;
  }

  /** An entry that the ledger does not know has come with the folder. */
  #adopt(id: string, task: Omit<Entry, 'id' | 'queuedAt'> & { rig: string }): Hash {
    const { journal, standing } = this.parts;
    const patch = { ...task, trigger: 'queue' as const, chain: [] };
    const causes = standing.consent ? [standing.consent] : [];
    return journal.note(id, { verb: 'strand.queued', patch }, causes).hash;
  }

  /** Hands on what the run has written, and commits it. False if that was interrupted. */
  async #finish(run: Run, story: Story, ended: Interaction<'run.ended'>): Promise<boolean> {
    const { room, journal, definition } = this.parts;
    const { folder } = definition();
    const { commit: order } = ended.patch;
    const scopes = story.starts.map(({ patch }) => patch.scope);
    const root = path.dirname(folder);
    return this.#commits.run(async () => {
      const hasWaited = order && (await this.#awaitGit(run));
      if (hasWaited && run.signal.reason === 'interrupted') {
        return false;
      }
      const changes = await changedFiles(room, scopes);
      const written = changes.map(({ file }) => path.join(root, room.files.checkouts.pathOf(file)));
      this.intake().noteWritten(written, tieOffFile(folder, run.knot), story);
      if (order) {
        const { message, files: own } = order;
        const { signal } = run;
        const patch =
          hasWaited && run.signal.aborted
            ? { error: 'It was cancelled while it waited for git.', leftOut: [] }
            : await commitRun({ root, env: room.site.env, message, own, changes, signal });
        if (patch.error !== undefined && signal.reason === 'interrupted') {
          return false;
        }
        await journal.note(story.id, { verb: 'run.committed', patch }, [ended.hash]).saved;
      }
      return true;
    });
  }

  /** Waits until git is in the middle of nothing, or the run is stopped. Answers whether it had to. */
  async #awaitGit({ signal }: Run): Promise<boolean> {
    const { room, definition, changed } = this.parts;
    const { checkouts } = room.files;
    const file = checkouts.fileOf(definition().name);
    for (let hasWaited = false; ; hasWaited = true) {
      const work = checkouts.around(file)?.gitWork(file);
      const shown = signal.aborted ? undefined : work;
      if (shown !== this.gitWork) {
        this.gitWork = shown;
        changed();
      }
      if (!shown) {
        return hasWaited || work !== undefined;
      }
      await sleep(GIT_POLL_MS);
    }
  }
}
