import type { Update } from '../acp/updates';
import { emptyReport, withUpdate, type ToolReport } from '../turn/report';
import type { Subagent } from './insight';

const MAX_ENDED = 20;

export interface Delegation {
  kind?: string;
  task?: string;
  /** Whether the call completes as soon as the subagent has started. */
  isDetached: boolean;
}

/** What a call delegates, if the agent says that it starts a subagent. */
export type SubagentReader = (report: ToolReport) => Delegation | undefined;

interface Reported {
  report: ToolReport;
  isDetached: boolean;
  subagent: Subagent;
}

/** The subagents of one turn, as the agent reports them. Nothing here is inferred. */
export class Subagents {
  readonly #read: SubagentReader | undefined;
  /** Absent between turns, when an agent may replay its history. */
  #calls: Map<string, Reported> | undefined;

  constructor(read: SubagentReader | undefined) {
    this.#read = read;
  }

  get all(): Subagent[] {
    const all = [...(this.#calls?.values() ?? [])].map(({ subagent }) => subagent);
    const dropped = all.filter(({ endedAt }) => endedAt !== undefined).slice(0, -MAX_ENDED);
    return all.filter((subagent) => !dropped.includes(subagent));
  }

  beginTurn(): void {
    this.#calls = this.#read && new Map();
  }

  endTurn(): void {
    this.#calls = undefined;
  }

  onUpdate(update: Update): void {
    if (!this.#calls || !('toolCallId' in update)) {
      return;
    }
    const id = update.toolCallId;
    const known = this.#calls.get(id);
    // An update of an unknown call is about one of an earlier turn.
    if (!known && update.sessionUpdate !== 'tool_call') {
      return;
    }
    const report = withUpdate(known?.report ?? emptyReport(id), update);
    const delegation = this.#read?.(report);
    if (!delegation) {
      return;
    }
    const { kind = 'subagent', task = '' } = delegation;
    const isDetached = delegation.isDetached || known?.isDetached === true;
    const state = stateOf(report, isDetached);
    const { startedAt = Date.now(), endedAt = Date.now() } = known?.subagent ?? {};
    const hasEnded = state === 'finished' || state === 'failed';
    const subagent = { id, kind, task, state, startedAt, ...(hasEnded && { endedAt }) };
    this.#calls.set(id, { report, isDetached, subagent });
  }
}

function stateOf({ status }: ToolReport, isDetached: boolean): Subagent['state'] {
  if (status === 'completed') {
    return isDetached ? 'detached' : 'finished';
  }
  return status === 'failed' ? 'failed' : 'running';
}
