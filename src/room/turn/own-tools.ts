import { isDeepStrictEqual } from 'node:util';
import type { GateAnswer } from '../../agents/contract';
import { messageOf } from '../../common/errors';
import type { Call } from '../../ledger/call';
import type { Hash } from '../../ledger/record';
import { TOOL_SERVER } from '../../policy/defaults';
import { foldTool } from '../../policy/rulebook';
import { newId } from '../ids';
import type { CallRecord, CallRecorder } from './call-recorder';

type Judge = (id: string, call: Call, signal: AbortSignal) => Promise<GateAnswer>;

/** A request that has reached Quipu's tool server. */
export interface ToolUse {
  name: string;
  input: unknown;
  /** Aborts when the caller no longer waits. */
  signal: AbortSignal;
}

/**
 * Lets Quipu's own tools run only behind the gate. Most agents have asked before they call. One that
 * has not, or a command that has found the token, is judged here.
 */
export class OwnTools {
  readonly #spent = new WeakSet<CallRecord>();

  constructor(
    private readonly calls: CallRecorder,
    private readonly judge: Judge,
  ) {}

  /** `perform` gets the record that allows the call, as the cause of what it does. */
  async run(use: ToolUse, perform: (cause: Hash) => Promise<string>): Promise<string> {
    const name = `mcp__${TOOL_SERVER}__${use.name}`;
    const passed = this.calls.open.find(
      (record) =>
        record.hasPassed && !this.#spent.has(record) && fits(record.call, name, use.input),
    );
    if (passed) {
      this.#spent.add(passed);
      return perform(passed.head);
    }

    const call: Call = { kind: 'other', name, input: JSON.stringify(use.input) };
    return this.runGated(call, use.signal, perform);
  }

  /** Makes a call that the agent has not announced, such as the command that a tool would run. */
  async runGated(
    call: Call,
    signal: AbortSignal,
    perform: (cause: Hash) => Promise<string>,
  ): Promise<string> {
    const id = `own:${newId()}`;
    const record = this.calls.report(id, call);
    this.#spent.add(record);
    try {
      const answer = await this.judge(id, call, signal);
      if (!answer.allow) {
        throw new Error(answer.reason);
      }
      const output = await perform(record.head);
      record.finish({ type: 'result', id, status: 'completed', output, diffs: [] });
      return output;
    } catch (error) {
      if (record.hasPassed) {
        record.finish({
          type: 'result',
          id,
          status: 'failed',
          output: messageOf(error),
          diffs: [],
        });
      }
      throw error;
    }
  }
}

function fits(call: Call, name: string, input: unknown): boolean {
  if (call.kind !== 'other' || foldTool(call.name) !== foldTool(name)) {
    return false;
  }
  try {
    // A call without arguments is recorded with no input.
    return isDeepStrictEqual(JSON.parse(call.input || '{}'), input);
  } catch {
    // Gemini CLI tells of the arguments only in prose.
    return true;
  }
}
