import type { Call } from '../ledger/call';
import type { Decision, Finding } from './finding';

/**
 * What a decision becomes in a turn on behalf of a guest: only a call that does nothing but read
 * keeps its allow. It works on the findings and not on the rules, so it can only tighten.
 */
export function forGuest(decision: Decision, call: Call, guest: string): Decision {
  // A watch outlasts its turn and starts others, whatever its command does.
  const isWatch = call.kind === 'shell' && call.watch !== undefined;
  const passes = ({ isRead }: Finding): boolean => isRead === true && !isWatch;
  if (decision.verdict === 'deny' || decision.findings.every(passes)) {
    return decision;
  }

  const turn = `a turn on behalf of ${guest}`;
  const rule = `${turn}, which asks for everything but reads`;
  const findings = decision.findings.map((finding): Finding => {
    const { verdict, subject } = finding;
    return passes(finding)
      ? finding
      : { verdict: 'ask', subject, rule: verdict === 'allow' ? rule : finding.rule };
  });
  // No allow rule would stop the asking, so none is proposed.
  const asking = { ...decision, verdict: 'ask' as const, findings, proposals: [] };
  if (decision.verdict === 'ask') {
    return { ...asking, rule: `${decision.rule}, in ${turn}` };
  }
  const { subject } = decision.findings.find((finding) => !passes(finding)) ?? decision;
  return { ...asking, subject, rule };
}
