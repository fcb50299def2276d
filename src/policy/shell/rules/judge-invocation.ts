import type { Files } from '../../files';
import { strictest, type Finding } from '../../finding';
import type { Policy } from '../../policy';
import { byPreset, judge, restrict, restriction, type Question } from '../../rulebook';
import { matchesGenerously, matchesStrictly, mightMatch, type Invocation } from './match';
import { proposalFor } from './proposal';

/**
 * A `wrapper` only runs another command, which is judged on its own. A finding is what allows the
 * files of a command that does nothing but edit them.
 */
export type Standing = 'read-only' | 'wrapper' | 'ordinary' | Finding;

const MOST_SHOWN = 300;

/** What the `Bash` rules say of one command. Its files are judged apart. */
export function judgeInvocation(
  invocation: Invocation,
  text: string,
  standing: Standing,
  { policy, surroundings }: Files,
): (Finding | undefined)[] {
  const subject = subjectOf(text);
  const question: Question = {
    tool: 'Bash',
    subject,
    proposal: proposalFor(invocation),
    matches: (pattern, verdict) =>
      (verdict === 'allow' ? matchesStrictly : matchesGenerously)(
        pattern,
        invocation,
        surroundings,
      ),
  };
  const findings = {
    'read-only': () =>
      restrict(policy, question, {
        verdict: 'allow',
        subject,
        rule: 'a read-only command',
        isRead: true,
      }),
    wrapper: () => restriction(policy, question) && judge(policy, question, 'other'),
    ordinary: () => judge(policy, question, 'other'),
  };
  const asEdit = ({ rule }: Finding): Finding => {
    const own = findings.ordinary();
    return own.verdict === 'allow'
      ? own
      : restrict(policy, question, { verdict: 'allow', subject, rule });
  };
  const feared = restriction(policy, {
    ...question,
    matches: (pattern) => mightMatch(pattern, invocation, surroundings),
  });
  return [
    typeof standing === 'string' ? findings[standing]() : asEdit(standing),
    feared && notUnderstood(policy, text, `an argument that could match ${feared.rule}`),
  ];
}

/** No pattern allows it, and no preset either, since it might be anything that is denied. */
export function notUnderstood(policy: Policy, text: string, reason: string): Finding {
  const subject = subjectOf(text);
  const question = { tool: 'Bash', subject, matches: (pattern: string) => pattern === '*' };
  const asked: Finding = { verdict: 'ask', subject, rule: `not understood: ${reason}` };
  return restrict(policy, question, strictest(asked, byPreset(policy, question, 'other')));
}

function subjectOf(text: string): string {
  return `Bash(${text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}…` : text})`;
}
