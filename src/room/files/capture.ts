import { existsSync } from 'node:fs';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import { contentOf } from '../../ledger/files/content';
import type { Hash } from '../../ledger/record';
import type { RoomParts } from '../parts';
import { realPath } from '../permissions/real-path';
import { folderOf } from '../team/lookup';
import type { CallRecord, ResultEvent } from '../turn/call-recorder';
import type { TurnWriter } from '../turn/context';
import { filesOf, spellsOut } from './call-files';
import { noteReading } from './readings';
import { mayWrite, type Suspect } from './suspects';

/** Longer than an edit takes, and short enough to wait for if its result never comes. */
const EDIT_CLAIM_MS = 10_000;

/** Looks at the disk around each call of one turn. A failure here is logged, and fails no call. */
export class Capture {
  readonly #parts: RoomParts;
  readonly #writer: TurnWriter;
  readonly #folder: string;
  readonly #since = Date.now();
  readonly #watching: Promise<void>;
  readonly #requests = new WeakMap<CallRecord, Promise<Map<string, Hash[]> | undefined>>();
  readonly #running = new Map<CallRecord, Suspect>();
  /** Calls that have ended, with their output, and whose changes are yet to be recorded. */
  readonly #ended = new Map<Suspect, string>();
  readonly #work = new Serial();

  constructor(parts: RoomParts, writer: TurnWriter) {
    this.#parts = parts;
    this.#writer = writer;
    this.#folder = folderOf(parts, writer.scope);
    this.#watching = parts.files.watch(this.#folder);
  }

  /** The call has come to the gate. */
  request(record: CallRecord): void {
    if (mayWrite(record)) {
      this.#requests.set(
        record,
        this.#guarded(() => this.#look(record)),
      );
    }
  }

  /** The call may run as soon as this resolves. */
  async allow(record: CallRecord, isApproved: boolean, signal: AbortSignal): Promise<void> {
    await this.settled();
    await this.#guarded(() =>
      mayWrite(record) ? this.#prepare(record, isApproved, signal) : this.#noteRead(record),
    );
  }

  /** `result` is absent for a call that was abandoned. */
  end(record: CallRecord, result: ResultEvent | undefined): void {
    const suspect = this.#running.get(record) ?? this.#unasked(record, result);
    this.#running.delete(record);
    if (suspect) {
      this.#ended.set(suspect, result?.output ?? '');
      // Calls that end in a burst share one look.
      if (this.#ended.size === 1) {
        this.#parts.files.expect(this.#work.run(() => this.#guarded(() => this.#collect())));
      }
    }
  }

  /** Resolves when the changes of every call that has ended are recorded and merged. */
  settled(): Promise<void> {
    return this.#work.drained();
  }

  async #prepare(record: CallRecord, isApproved: boolean, signal: AbortSignal): Promise<void> {
    const { files } = this.#parts;
    const asOf = (await this.#requests.get(record)) ?? new Map<string, Hash[]>();
    const isEdit = record.call.kind === 'edit';
    if (!isEdit) {
      await this.#watching;
      await files.sweep();
    }
    const named = await this.#tracked(filesOf(record.call, this.#folder));
    const claim = isEdit
      ? await files.claims.wait(named, this.#writer.scope, EDIT_CLAIM_MS, signal)
      : undefined;
    // Only now, since whoever held the claim may have changed them.
    await this.#catchUp(named);
    if (record.hasEnded || signal.aborted) {
      claim?.release();
      return;
    }
    this.#running.set(record, this.#suspect(record, { files: named, asOf, claim, isApproved }));
  }

  /** An agent that does not ask, or that got round the gate, has its changes recorded all the same. */
  #unasked(record: CallRecord, result: ResultEvent | undefined): Suspect | undefined {
    const { call } = record;
    // A command that fails has run, but an edit that fails unasked was refused by its own tool.
    const hasRun =
      result?.status === 'completed' || (result && call.kind === 'shell' && !record.isJudged);
    if (!hasRun || (call.kind !== 'edit' && call.kind !== 'shell')) {
      return undefined;
    }
    const files = call.kind === 'edit' ? filesOf(call, this.#folder) : [];
    return this.#suspect(record, { files, asOf: new Map() });
  }

  #suspect(
    record: CallRecord,
    known: Pick<Suspect, 'files' | 'asOf' | 'claim' | 'isApproved'>,
  ): Suspect {
    const { checkouts, suspects } = this.#parts.files;
    const checkout = checkouts.folderAround(realPath(this.#folder));
    const suspect = { ...known, record, checkout, writer: this.#writer, since: this.#since };
    suspects.add(suspect);
    return suspect;
  }

  async #collect(): Promise<void> {
    const { files } = this.#parts;
    const ended = new Map(this.#ended);
    this.#ended.clear();
    try {
      const suspects = [...ended.keys()];
      const named = suspects.flatMap(({ record, files: own }) =>
        record.hasPassed ? own : own.filter((file) => existsSync(file)),
      );
      // A claim would hold up the writing back of its own file.
      suspects.forEach(({ claim }) => claim?.release());
      const isAllNamed = suspects.every(({ claim }) => claim);
      await files.sweep(await this.#tracked(named), { onlyThese: isAllNamed });
      for (const [suspect, output] of ended) {
        await this.#noteShown(suspect, output);
      }
    } finally {
      ended.forEach((_, suspect) => files.suspects.delete(suspect));
      files.schedule();
    }
  }

  async #noteRead(record: CallRecord): Promise<void> {
    const { ledger, files } = this.#parts;
    for (const file of await this.#tracked(filesOf(record.call, this.#folder))) {
      await files.use(async (open) => {
        noteReading(ledger, { record, writer: this.#writer }, await open(file));
      });
    }
  }

  /** A command that has printed a file is how some agents read. */
  async #noteShown(suspect: Suspect, output: string): Promise<void> {
    const { ledger, files } = this.#parts;
    for (const file of suspect.record.call.kind === 'shell' && output ? suspect.files : []) {
      await files.peek(file, (tracked) => {
        if (tracked.seen && spellsOut(output, contentOf(tracked.seen).lines)) {
          noteReading(ledger, suspect, tracked);
        }
      });
    }
  }

  /** Brings the files that a call names up to date, and answers with their latest records. */
  async #look({ call }: CallRecord): Promise<Map<string, Hash[]>> {
    return this.#catchUp(await this.#tracked(filesOf(call, this.#folder)));
  }

  async #catchUp(files: string[]): Promise<Map<string, Hash[]>> {
    const heads = new Map<string, Hash[]>();
    for (const file of files) {
      heads.set(file, await this.#parts.files.use(async (open) => (await open(file)).heads));
    }
    return heads;
  }

  async #tracked(files: string[]): Promise<string[]> {
    const { checkouts } = this.#parts.files;
    const verdicts = await Promise.all(files.map((file) => checkouts.tracks(file)));
    return files.filter((_, index) => verdicts[index]);
  }

  async #guarded<Value>(task: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await task();
    } catch (error) {
      this.#parts.log.warn(`Cannot record what a call does to files: ${messageOf(error)}`);
      return undefined;
    }
  }
}
