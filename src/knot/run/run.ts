import path from 'node:path';
import { messageOf } from '../../common/errors';
import type { Attachment } from '../../ledger/attachment';
import type { Hash } from '../../ledger/record';
import { AgentError, RunScope } from '../../room/rig/run-scope';
import type { Knot, Profile } from '../format/definitions';
import type { Intake } from '../intake';
import type { Story } from '../journal';
import { refuseLinks } from '../output/links';
import type { RigParts } from '../parts';
import type { Entry } from '../queue';
import { Attempts, type Result } from './attempts';
import { commitMessage } from './commit';
import { factsOf, parseEvents, subscribersOf, type KnotEvent } from './events';
import { applyProfile, currentProfile } from './profile';
import { eventReminder, promptFor } from './prompt';
import { Report, type Ending } from './report';
import { readStrand } from './strand';

/** One knot's work on one strand, up to its tie-off and its events. */
export class Run {
  #scope: RunScope | undefined;
  readonly #stop = new AbortController();
  readonly #report: Report;

  constructor(
    private readonly parts: RigParts,
    private readonly intake: Intake,
    readonly knot: Knot,
    readonly entry: Entry,
  ) {
    this.#report = new Report(parts, entry);
  }

  get scope(): string | undefined {
    return this.#scope?.scope;
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** An interrupted run stays in the queue. */
  stop(reason: 'cancelled' | 'interrupted'): void {
    this.#stop.abort(reason);
    this.#scope?.halt().catch((error: unknown) => this.parts.room.log.warn(messageOf(error)));
  }

  /** `queued` is the record of its entry. Undefined if it was interrupted, and is still to do. */
  async perform(story: Story, queued: Hash): Promise<Ending | undefined> {
    const { parts, knot, entry } = this;
    try {
      // Allowing what an interrupted try asked for would have two agents do the work.
      for (const { patch } of story.starts) {
        await parts.room.approvals.cancel(patch.scope, 'The run has begun again.');
      }
      const strand = await readStrand(parts.room, knot, entry);
      if ('skip' in strand) {
        return this.#report.skipped(strand);
      }
      this.#report.began(knot.event && factsOf(strand.text, story.queued?.patch.origin?.file));
      // Before an agent is paid for a reply that could not be kept.
      refuseLinks(parts.definition().folder, this.#report.tieOff);
      return await this.#work(currentProfile(parts, knot), strand.attachments, queued);
    } catch (error) {
      const isStopped = this.signal.aborted || parts.room.closing.aborted;
      return isStopped ? this.#stopped() : this.#report.failed(failureOf(error));
    } finally {
      await this.#scope?.close();
    }
  }

  async #work(
    profile: Profile,
    attachments: Attachment[],
    queued: Hash,
  ): Promise<Ending | undefined> {
    const { room, journal, pace, definition, warn, tell, changed } = this.parts;
    const { knot, entry } = this;
    const scope = await RunScope.open(room, {
      knot: { rig: definition().name, loom: knot.loom, id: knot.id },
      agentType: profile.agent,
      title: `${knot.id} triggered by ${entry.kind} on ${path.basename(entry.file)}`,
      tools: profile.tools,
      cause: queued,
    });
    this.#scope = scope;
    const started = { verb: 'run.started', patch: { scope: scope.scope } } as const;
    const { hash: cause } = journal.note(entry.id, started, [queued]);
    pace.noteStart(entry);
    tell({ type: 'runStarted', entry: { ...entry, isRunning: true, scope: scope.scope } });
    changed();
    this.signal.throwIfAborted();
    await applyProfile(scope, profile, warn);

    const attempts = new Attempts(room, scope, this.signal, profile.timeout);
    const text = promptFor(this.parts, { profile, knot, task: entry });
    const result = await attempts.untilReply({ text, attachments, cause }, this.#report);
    switch (result.outcome) {
      case 'replied':
        return this.#complete(result, attempts);
      case 'failed':
        return this.#report.failed(`agent execution failed: ${result.detail}`);
      case 'timeout':
        return this.#report.timedOut(result.detail);
      case 'stopped':
      case 'interrupted':
        return this.#stopped();
    }
  }

  async #complete(result: Result & { outcome: 'replied' }, attempts: Attempts): Promise<Ending> {
    const { knot, entry } = this;
    this.#report.tieOn(result.reply);
    const events = parseEvents(result.said);
    const files = [this.#report.tieOff, ...(await this.#dispatch(events))];
    this.#report.completed();

    const subscribers = subscribersOf(this.parts.definition(), knot);
    if (subscribers.length > 0 && events.length === 0) {
      this.#report.lackedEvents(subscribers);
      const reminder = { attachments: [], cause: result.hash };
      const again = await attempts.once(eventReminder(subscribers), reminder);
      const late = again.outcome === 'replied' ? parseEvents(again.said) : [];
      files.push(...(await this.#dispatch(late)));
    }
    const commit = { message: commitMessage(entry, result.reply), files };
    return { outcome: 'completed', commit: knot.isVersioned ? commit : undefined };
  }

  /** Answers with the files that it has written. */
  async #dispatch(events: KnotEvent[]): Promise<string[]> {
    if (events.length === 0) {
      return [];
    }
    const story = await this.parts.journal.story(this.entry.id);
    const deliveries = await this.intake.dispatch(this.knot, events, story);
    this.#report.dispatched(deliveries);
    return deliveries.map(({ file }) => file);
  }

  #stopped(): Ending | undefined {
    if (this.signal.reason === 'interrupted' || this.parts.room.closing.aborted) {
      this.#report.interrupted();
      return undefined;
    }
    return this.#report.cancelled();
  }
}

function failureOf(error: unknown): string {
  if (!(error instanceof AgentError)) {
    return messageOf(error);
  }
  const isMissing = error.obstacle.kind === 'missing';
  return `${isMissing ? 'command not found' : 'agent execution failed'}: ${error.message}`;
}
