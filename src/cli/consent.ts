import { confirm, hasTerminal } from './question';
import type { Invocation } from './command';

interface Asking {
  question: string;
  /** What holds without a yes, such as "Nothing was erased". */
  otherwise: string;
  signal: AbortSignal;
  /** Another option has said yes. */
  isGiven?: boolean;
  /** The option to suggest where there is no terminal. */
  remedy?: string;
}

/** Throws unless the owner says yes, on the terminal or with `--yes`. */
export async function requireConsent(
  { flags, output }: Invocation,
  { question, otherwise, signal, isGiven = false, remedy = '--yes' }: Asking,
): Promise<void> {
  const needsAsking = !isGiven && !flags.has('yes');
  if (needsAsking && !hasTerminal()) {
    throw new Error(`${otherwise}: there is no terminal to ask on. Add ${remedy} to go ahead.`);
  }
  const isAgreed = !needsAsking || (await confirm(output, question, signal));
  if (!isAgreed || signal.aborted) {
    throw new Error(`${otherwise}.`);
  }
}
