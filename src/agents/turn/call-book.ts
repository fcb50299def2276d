import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../ledger/call';
import type { GateAnswer } from '../contract';
import type { HookCall } from '../types/agent-type';
import { emptyReport, type ToolReport } from './report';

/** One question put to the room's gate. */
export interface GateQuestion {
  id: string;
  call: Call;
  answer: Promise<GateAnswer>;
  /** Undefined until the gate has answered. */
  isAllowed?: boolean;
  byOwner?: boolean;
}

/** One call, whether ACP, a hook or both told of it. */
export interface Entry {
  /** The id in events. */
  readonly id: string;
  report: ToolReport;
  /** What the room was last told that the call is. */
  shown?: Call;
  /** The first is about the call itself, and any others about more that it asked for later. */
  questions: GateQuestion[];
  isFinished: boolean;
}

/** The calls of one turn in the order of their first mention, each under one id. */
export class CallBook {
  readonly entries: Entry[] = [];
  readonly #byAgentId = new Map<string, Entry>();
  readonly #uses = new Map<string, number>();
  /** Calls that a hook without ids told of, and ACP has not yet, with their input. */
  readonly #unclaimed = new Map<Entry, unknown>();

  /** The agent's ids for the calls that have no result yet. */
  get unfinishedIds(): string[] {
    return [...this.#byAgentId].filter(([, entry]) => !entry.isFinished).map(([id]) => id);
  }

  /** The call that an update is about, even if it has finished. */
  find(agentId: string): Entry | undefined {
    return this.#byAgentId.get(agentId);
  }

  /** The unfinished call with this id, else a new one: an agent may use an id again. */
  open(agentId: string, input?: unknown): Entry {
    const known = this.#byAgentId.get(agentId);
    if (known && !known.isFinished) {
      return known;
    }
    const entry = this.#claim(input) ?? this.#add(agentId);
    this.#byAgentId.set(agentId, entry);
    return entry;
  }

  /** Copilot's hook has no id, so its call is the oldest unasked one with the same input. */
  openForHook({ id, input }: HookCall): Entry {
    if (id !== undefined) {
      return this.open(id);
    }
    const reported = this.entries.find(
      ({ report, questions, isFinished }) =>
        !isFinished && questions.length === 0 && isDeepStrictEqual(report.input, input),
    );
    if (reported) {
      return reported;
    }
    const entry = this.#add('hook');
    this.#unclaimed.set(entry, input);
    return entry;
  }

  /** `base` the first time, and then `base#2`, `base#3` and so on. */
  freshId(base: string): string {
    const uses = (this.#uses.get(base) ?? 0) + 1;
    this.#uses.set(base, uses);
    return uses === 1 ? base : `${base}#${uses}`;
  }

  #claim(input: unknown): Entry | undefined {
    for (const [entry, hookInput] of this.#unclaimed) {
      if (isDeepStrictEqual(hookInput, input)) {
        this.#unclaimed.delete(entry);
        return entry;
      }
    }
    return undefined;
  }

  #add(agentId: string): Entry {
    const report = emptyReport(agentId);
    const entry = { id: this.freshId(agentId), report, questions: [], isFinished: false };
    this.entries.push(entry);
    return entry;
  }
}
