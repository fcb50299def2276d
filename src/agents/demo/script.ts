import type { Action, Outcome } from './action';

/** Every script reads, edits and runs a command, in this order. */
export const STEPS = ['read', 'edit', 'execute'] as const satisfies Action['kind'][];

export type Step = (typeof STEPS)[number];

/** What to say at a step, and then what to do, unless there is nothing to do. */
export interface Move {
  words: string;
  action?: Action;
}

export interface Script {
  thought: string;
  steps: Record<Step, { title: string; move: () => Promise<Move> | Move }>;
  /** The last words, given how the command went. */
  closing: (outcome: Outcome) => string;
}
