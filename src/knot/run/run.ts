import path from 'node:path';
import { messageOf } from '../../common/errors';
import type { Attachment } from '../../ledger/attachment';
import type { Hash } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';
import { AgentError, RunScope } from '../../room/rig/run-scope';
import { produces } from '../format/cross-check';
import { knotsOf, type Knot, type Profile } from '../format/definitions';
import { readProfile } from '../format/read-rig';
import type { Intake } from '../intake';
import type { Story } from '../journal';
import { tieOffFile } from '../output/layout';
import { appendSection, lastSections } from '../output/tie-off';
import type { RigParts } from '../parts';
import type { Entry } from '../queue';
import { Attempts, type Result } from './attempts';
import { commitMessage } from './commit';
import { parseEvents, readBlock, type KnotEvent } from './events';
import { applyProfile } from './options';
import { eventReminder, promptFor } from './prompt';
import { readStrand } from './strand';

const HISTORY_SECTIONS = 5;
const MOST_PENDING = 20;

/** Undefined for a run that was interrupted, and is still to do. */
export type Ending = Pick<Patch<'run.ended'>, 'outcome' | 'detail' | 'commit'> | undefined;

/** One knot's work on one strand, up to its tie-off and its events. */
export class Run {
  #scope: RunScope | undefined;
  readonly #stop = new AbortController();
  readonly #tieOff: string;
  readonly #logged: { knot_id: string; strand_path: string };
  #facts: Record<string, string | undefined> = {};

  constructor(
    private readonly parts: RigParts,
    private readonly intake: Intake,
    readonly knot: Knot,
    readonly entry: Entry,
  ) {
    this.#tieOff = tieOffFile(parts.definition().folder, knot);
    this.#logged = { knot_id: knot.id, strand_path: entry.file };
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

  /** `queued` is the record of its entry. */
  async perform(story: Story, queued: Hash): Promise<Ending> {
    const { room, logs, statuses, changed } = this.parts;
    try {
      const strand = await readStrand(room, this.entry);
      if ('skip' in strand) {
        logs.ofLoom(this.knot.loom, strand.skip, { ...this.#logged, reason: strand.reason });
        return { outcome: 'skipped', detail: strand.reason };
      }
      logs.ofLoom(this.knot.loom, 'KnotProcessing', this.#logged);
      statuses.set(this.entry, 'processing');
      changed();
      this.#facts = this.knot.event ? factsOf(strand.text, story) : {};
      return await this.#work(this.#readProfile(), strand.attachments, queued);
    } catch (error) {
      return this.signal.aborted || room.closing.aborted ? this.#stopped() : this.#fail(error);
    } finally {
      await this.#scope?.close();
    }
  }

  async #work(profile: Profile, attachments: Attachment[], queued: Hash): Promise<Ending> {
    const { room, logs, journal, definition, warn, tell, changed } = this.parts;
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
    tell({ type: 'runStarted', entry: { ...entry, isRunning: true, scope: scope.scope } });
    changed();
    this.signal.throwIfAborted();
    await applyProfile(scope, profile, warn);

    const attempts = new Attempts(room, scope, this.signal, profile.timeout);
    const result = await attempts.untilReply(
      { text: this.#prompt(profile), attachments, cause },
      {
        onResume: (session_id, attempt) =>
          logs.ofLoom(knot.loom, 'SessionResumed', { ...this.#logged, session_id, attempt }),
        onEmpty: (attempt) =>
          logs.ofLoom(knot.loom, 'KnotEmptyResponse', { ...this.#logged, attempt }),
      },
    );
    return result.outcome === 'replied' ? this.#complete(result, attempts) : this.#giveUp(result);
  }

  async #complete(result: Result & { outcome: 'replied' }, attempts: Attempts): Promise<Ending> {
    const { logs, statuses } = this.parts;
    const { knot, entry } = this;
    this.#tieOn(result.reply);
    const events = parseEvents(result.said);
    const files = await this.#dispatch(events);
    logs.ofLoom(knot.loom, 'KnotCompleted', { ...this.#logged, tie_off_path: this.#tieOff });
    logs.ofLoom(knot.loom, 'StrandProcessed', { strand_path: entry.file, error: null });
    statuses.set(entry, 'completed');

    const subscribers = this.#subscribers;
    if (subscribers.length > 0 && events.length === 0) {
      const expected_events = [...new Set(subscribers.flatMap(({ event }) => event?.id ?? []))];
      logs.ofLoom(knot.loom, 'KnotEventsMissing', { ...this.#logged, expected_events });
      const reminder = { attachments: [], cause: result.hash };
      const again = await attempts.once(eventReminder(subscribers), reminder);
      files.push(
        ...(await this.#dispatch(again.outcome === 'replied' ? parseEvents(again.said) : [])),
      );
    }
    const commit = { message: commitMessage(entry, result.reply), files: [this.#tieOff, ...files] };
    return { outcome: 'completed', commit: knot.isVersioned ? commit : undefined };
  }

  #giveUp(result: Exclude<Result, { outcome: 'replied' }>): Ending {
    if (result.outcome === 'failed') {
      return this.#fail(`agent execution failed: ${result.detail}`);
    }
    if (result.outcome !== 'timeout') {
      return result.outcome === 'interrupted' ? undefined : this.#stopped();
    }
    const error = `timeout: ${result.detail}`;
    this.parts.logs.ofRig('TimeoutExceeded', { loom_id: this.knot.loom, ...this.#logged, error });
    return this.#noteFailure(error);
  }

  #fail(cause: unknown): Ending {
    const isMissing = cause instanceof AgentError && cause.obstacle.kind === 'missing';
    const prefix = isMissing ? 'command not found: ' : 'agent execution failed: ';
    const error = (cause instanceof AgentError ? prefix : '') + messageOf(cause);
    try {
      this.#tieOn(`Processing failed: ${error}`);
    } catch (failure) {
      this.parts.warn(`Cannot write ${this.#tieOff}: ${messageOf(failure)}`);
    }
    return this.#noteFailure(error);
  }

  #stopped(): Ending {
    if (this.signal.reason === 'interrupted' || this.parts.room.closing.aborted) {
      this.parts.statuses.set(this.entry, 'idle');
      return undefined;
    }
    return { ...this.#noteFailure('cancelled by the owner'), outcome: 'cancelled' };
  }

  #noteFailure(error: string): Ending {
    const { logs, statuses } = this.parts;
    logs.ofLoom(this.knot.loom, 'KnotFailed', { ...this.#logged, error });
    logs.ofLoom(this.knot.loom, 'StrandProcessed', { strand_path: this.entry.file, error });
    statuses.set(this.entry, 'failed', error);
    return { outcome: 'failed', detail: error };
  }

  #tieOn(body: string): void {
    const { file: strand, kind, knot } = this.entry;
    appendSection(this.#tieOff, { knot, kind, strand, facts: this.#facts, body });
  }

  /** Answers with the files that it has written. */
  async #dispatch(events: KnotEvent[]): Promise<string[]> {
    const { journal, logs } = this.parts;
    const story = events.length > 0 ? await journal.story(this.entry.id) : undefined;
    const deliveries = story ? await this.intake.dispatch(this.knot, events, story) : [];
    if (deliveries.length > 0) {
      logs.ofLoom(this.knot.loom, 'EventsDispatched', {
        ...this.#logged,
        dispatches: deliveries.map(([, event, { id, loom }]) => [event, id, loom]),
      });
    }
    return deliveries.map(([file]) => file);
  }

  get #subscribers(): Knot[] {
    return knotsOf(this.parts.definition()).filter((each) => produces(this.knot, each));
  }

  #readProfile(): Profile {
    const { profile: ref } = this.knot;
    const parsed = readProfile(this.parts.definition().folder, ref);
    if (!parsed?.value) {
      const fault = parsed?.problems.find(({ severity }) => severity === 'error');
      const trouble = fault ? `is broken at line ${fault.line}: ${fault.message}` : 'not found';
      throw new Error(`agent profile '${ref}' ${trouble}`);
    }
    if (!this.parts.standing.coversTools(parsed.value.tools)) {
      throw new Error(`agent profile '${ref}' has tools that you have not enabled`);
    }
    return parsed.value;
  }

  #prompt(profile: Profile): string {
    const { knot, entry: task } = this;
    const subscribers = this.#subscribers;
    const pending = this.parts.queue.entries.flatMap(({ loom, knot: id, file }) => {
      const event = subscribers.find((each) => each.loom === loom && each.id === id)?.event;
      return event && file !== task.file ? `${event.id}, for ${id}: ${file}` : [];
    });
    const isDeleted = task.kind === 'Deleted';
    const history = isDeleted ? lastSections(this.#tieOff, task.file, HISTORY_SECTIONS) : [];
    const latest = pending.slice(-MOST_PENDING);
    return promptFor({ profile, knot, task, subscribers, pending: latest, history });
  }
}

/** What the tie-off says of the event that a strand is. */
function factsOf(text: string, { queued }: Story): Record<string, string | undefined> {
  const { fields } = readBlock(text.split(/\r?\n/));
  const original = queued?.patch.origin?.file;
  return { event: fields['event-id'], source: fields['target-knot'], original_strand: original };
}
