import { confirm, hasTerminal } from './ask/question';
import type { Invocation } from './command';

interface Asking {
  question: string;
  /** What holds without a yes, such as "Nothing was erased". */
  otherwise: string;
  signal: AbortSignal;
}

/** Throws unless the owner says yes, on the terminal or with `--yes`. */
export async function requireConsent(
  { flags, output }: Invocation,
  { question, otherwise, signal }: Asking,
): Promise<void> {
  if (!flags.has('yes') && !hasTerminal()) {
    throw new Error(`${otherwise}: there is no terminal to ask on. Add --yes to go ahead.`);
  }
  const isAgreed = flags.has('yes') || (await confirm(output, question, signal));
  if (!isAgreed || signal.aborted) {
    throw new Error(`${otherwise}.`);
  }
}
