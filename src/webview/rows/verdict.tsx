import type { ReactNode } from 'react';
import type { ToolRow } from '../../ledger/folds/rows';
import { describeSettlement } from '../shared/settlement';
import { useMember } from '../state/member';
import { Ruling } from './ruling';

const BYPASSES: Record<'allow' | 'deny', string> = {
  allow: 'Ran without passing the gate. The rules allow it.',
  deny: 'Ran without passing the gate, and the rules deny it.',
};

interface Props {
  row: ToolRow;
  folder: string;
  isOpen: boolean;
}

/** The foot of a tool card: who or what decided, and why. A closed card leaves out a routine rule. */
export function Verdict({ row, folder, isOpen }: Props): ReactNode {
  const member = useMember();
  const { call, subject, approval } = row;
  const rule = isOpen || row.status === 'denied' || row.bypassed ? row.rule : undefined;
  const outcome = outcomeOf(row, member);
  const settlement = approval?.settlement;
  const reason = settlement?.outcome === 'denied' ? settlement.reason : undefined;
  if (outcome === undefined && rule === undefined) {
    return null;
  }
  return (
    <div className={`verdict ${toneOf(row)}`}>
      {outcome && <p className="outcome small">{outcome}</p>}
      {reason && <blockquote>{reason}</blockquote>}
      {rule && <Ruling call={call} rule={rule} subject={subject} folder={folder} />}
    </div>
  );
}

function outcomeOf(
  { id, approval, status, rule, bypassed }: ToolRow,
  member?: string,
): string | undefined {
  if (bypassed === 'ask') {
    return `Ran without passing the gate. ${member ?? 'You'} would have been asked.`;
  }
  if (bypassed) {
    return BYPASSES[bypassed];
  }
  if (approval?.settlement) {
    return describeSettlement(approval.settlement, member);
  }
  if (rule === undefined) {
    // An inherited row has left its verdict behind, in the conversation that it comes from.
    return status === 'completed' && !id.startsWith('past:')
      ? 'Ran without passing the gate.'
      : undefined;
  }
  return status === 'denied' ? 'Denied by a rule' : undefined;
}

function toneOf({ status, bypassed }: ToolRow): 'error' | 'attention' | 'plain' {
  if (status === 'denied' || bypassed === 'deny') {
    return 'error';
  }
  return bypassed === 'ask' ? 'attention' : 'plain';
}
