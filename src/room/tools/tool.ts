import * as z from 'zod';
import type { AgentIdentity } from '../../ledger/agent';
import type { Hash } from '../../ledger/record';
import type { Turn } from '../turn/turn';
import type { WholeRoom } from '../whole-room';

/** Who calls a tool, as its token says. */
export interface Caller {
  room: WholeRoom;
  agent: AgentIdentity;
  turn: Turn;
  /** The record that lets the call through, and so the cause of all that it does. */
  cause: Hash;
  /** Aborts when the caller no longer waits. */
  signal: AbortSignal;
}

export interface Tool {
  description: string;
  input: z.ZodObject;
  /** Throws if the arguments are wrong. What it answers with does the work. */
  prepare: (input: unknown) => (caller: Caller) => Promise<string>;
}

/** `run` answers with a sentence, or with data that the agent gets as JSON. */
export function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: (input: z.infer<z.ZodObject<Shape, z.core.$strict>>, caller: Caller) => unknown,
): Tool {
  const input = z.strictObject(shape);
  return {
    description,
    input,
    prepare(given) {
      const parsed = input.safeParse(given);
      if (!parsed.success) {
        const faults = parsed.error.issues.map(({ path, message }) =>
          path.length > 0 ? `"${path.join('.')}": ${message}` : message,
        );
        throw new Error(`The arguments are wrong. ${faults.join('; ')}.`);
      }
      return async (caller) => {
        const answer = await run(parsed.data, caller);
        return typeof answer === 'string' ? answer : JSON.stringify(answer);
      };
    },
  };
}
