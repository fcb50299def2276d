import { exactLine } from '../../common/text';
import type { Approval } from '../../ledger/folds/rows';
import type { CommandOf } from '../../room/commands';
import type { Output } from '../output';
import { question } from '../question';

export type Answer = Pick<CommandOf<'settle'>, 'decision' | 'reason' | 'remember'>;

interface Context {
  /** The call, as the question names it. */
  name: string;
  output: Output;
  signal: AbortSignal;
}

/** Asks the user at the terminal. Undefined if `signal` withdraws the question first. */
export async function askForAnswer(
  approval: Approval,
  context: Context,
): Promise<Answer | undefined> {
  const { name, output, signal } = context;
  const mayRemember = approval.proposals.length > 0;
  const others = `${mayRemember ? 'a: always allow, ' : ''}w: deny and say why`;
  const choice = await question(output, `Allow ${exactLine(name)}? [y/N] (${others})`, signal);
  if (choice === undefined) {
    return undefined;
  }
  if (mayRemember && /^a(lways)?$/i.test(choice)) {
    const remember = await askWhatToRemember(approval.proposals, context);
    return remember ? { decision: 'allow', remember } : askForAnswer(approval, context);
  }
  if (/^w(hy)?$/i.test(choice)) {
    const reason = await question(output, 'Reason, for the agent:', signal);
    return reason === undefined ? undefined : { decision: 'deny', reason: reason || undefined };
  }
  return { decision: /^y(es)?$/i.test(choice) ? 'allow' : 'deny' };
}

/** The last question has no default, so that the end of input keeps nothing. */
async function askWhatToRemember(
  proposals: string[],
  { output, signal }: Context,
): Promise<Answer['remember']> {
  const rules: string[] = [];
  for (const proposal of proposals) {
    const offer = `Enter keeps ${exactLine(proposal)}, or type another rule:`;
    const typed = await question(output, offer, signal);
    if (typed === undefined) {
      return undefined;
    }
    rules.push(typed || proposal);
  }
  const reach = (await question(output, 'For this conversation or this room? [c/r]', signal)) ?? '';
  if (/^c(onversation)?$/i.test(reach)) {
    return { rules, for: 'conversation' };
  }
  return /^r(oom)?$/i.test(reach) ? { rules, for: 'room' } : undefined;
}
