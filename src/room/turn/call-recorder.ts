import { isDeepStrictEqual } from 'node:util';
import type { AgentEvent } from '../../agents/contract';
import type { Call } from '../../ledger/call';
import type { Author, Receipt, Statement } from '../../ledger/ledger';
import type { Effect, Hash } from '../../ledger/record';
import { QUIPU } from '../authors';
import { partOf } from '../../ledger/artifacts';
import type { TurnWriter } from './context';
import type { Withholding } from './withholding';

export type ResultEvent = Extract<AgentEvent, { type: 'result' }>;

const EFFECTS: Record<Call['kind'], Effect> = {
  read: 'pure',
  search: 'pure',
  internal: 'pure',
  edit: 'workspace',
  shell: 'external',
  fetch: 'external',
  other: 'external',
};

/** Told of each call. `result` is absent for one that was abandoned. */
export interface CallListener {
  beforeNewCall: () => void;
  onEnd: (record: CallRecord, result?: ResultEvent) => void;
}

/** The records of one call. Each is caused by the one before, so "why?" walks through them all. */
export class CallRecord {
  readonly artifact: string;
  /** The hash of the latest record. */
  head: Hash;
  isJudged = false;
  hasPassed = false;
  hasEnded = false;
  readonly #writer: TurnWriter;
  readonly #withholding: Withholding;
  readonly #onEnd: CallListener['onEnd'];
  #call: Call;
  #stored: Call;
  #revision = 0;

  constructor(
    writer: TurnWriter,
    artifact: string,
    call: Call,
    { withholding, onEnd }: { withholding: Withholding; onEnd: CallListener['onEnd'] },
  ) {
    this.#withholding = withholding;
    this.#onEnd = onEnd;
    this.#writer = writer;
    this.#call = call;
    this.#stored = withholding.fromCall(call);
    this.artifact = artifact;
    this.head = writer.prompt;
    this.append(writer.agent, { verb: 'tool.requested', patch: { call: this.#stored } });
  }

  get call(): Call {
    return this.#call;
  }

  /** The call as the ledger has it. */
  get stored(): Call {
    return this.#stored;
  }

  update(call: Call): void {
    if (!this.isJudged && !this.hasEnded && !isDeepStrictEqual(call, this.#call)) {
      this.#call = call;
      this.#stored = this.#withholding.fromCall(call);
      const patch = { revision: ++this.#revision, call: this.#stored };
      this.append(this.#writer.agent, { verb: 'tool.updated', patch });
    }
  }

  finish(result: ResultEvent): void {
    if (!this.hasEnded) {
      this.hasEnded = true;
      const patch = this.#withholding.fromResult(result, this.#stored !== this.#call);
      const effect = EFFECTS[this.#call.kind];
      this.append(this.#writer.agent, { verb: 'tool.executed', patch }, { effect });
      this.#onEnd(this, result);
    }
  }

  abandon(): void {
    if (!this.hasEnded) {
      this.hasEnded = true;
      this.append(QUIPU, { verb: 'tool.abandoned', patch: {} });
      this.#onEnd(this);
    }
  }

  append(
    author: Author,
    statement: Statement,
    { effect, alsoCausedBy = [] }: { effect?: Effect; alsoCausedBy?: Hash[] } = {},
  ): Receipt {
    const causes = [this.head, ...alsoCausedBy];
    const { artifact } = this;
    const receipt = this.#writer.append({ ...statement, author, artifact, effect, causes });
    this.head = receipt.hash;
    return receipt;
  }
}

/** The calls of one turn, under the ids that the agent gives them. */
export class CallRecorder {
  readonly #writer: TurnWriter;
  readonly #withholding: Withholding;
  readonly #listener: CallListener;
  readonly #byId = new Map<string, CallRecord>();
  readonly #all: CallRecord[] = [];

  constructor(writer: TurnWriter, withholding: Withholding, listener: CallListener) {
    this.#writer = writer;
    this.#withholding = withholding;
    this.#listener = listener;
  }

  /** Those that have no result yet, oldest first. */
  get open(): CallRecord[] {
    return this.#all.filter(({ hasEnded }) => !hasEnded);
  }

  /** Each vendor starts subagents by a tool of its own, which Quipu knows only by its name. */
  get mayHaveDelegated(): boolean {
    return this.#all.some(
      ({ call, hasPassed, isJudged }) =>
        call.kind === 'other' && !call.name.startsWith('mcp__') && (hasPassed || !isJudged),
    );
  }

  report(id: string, call: Call): CallRecord {
    const record = this.#byId.get(id) ?? this.#begin(id, call);
    record.update(call);
    return record;
  }

  /** The record to judge. An id that is used again gets a new one: no verdict covers two calls. */
  toJudge(id: string, call: Call): CallRecord {
    const known = this.report(id, call);
    const record = known.isJudged || known.hasEnded ? this.#begin(id, call) : known;
    record.isJudged = true;
    return record;
  }

  /** The call that a result is about, even if the agent never announced it. */
  find(id: string): CallRecord {
    const unnamed: Call = { kind: 'other', name: 'unknown tool', input: '' };
    return this.#byId.get(id) ?? this.#begin(id, unnamed);
  }

  /** Closes the calls that have no result, and answers with the last record of every call. */
  end(): Hash[] {
    this.#all.forEach((record) => record.abandon());
    return this.#all.map((record) => record.head);
  }

  #begin(id: string, call: Call): CallRecord {
    this.#listener.beforeNewCall();
    const artifact = partOf(this.#writer.turn, 'call', this.#all.length + 1);
    const record = new CallRecord(this.#writer, artifact, call, {
      withholding: this.#withholding,
      onEnd: this.#listener.onEnd,
    });
    this.#byId.set(id, record);
    this.#all.push(record);
    return record;
  }
}
