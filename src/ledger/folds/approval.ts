import type { Interaction } from '../record';
import type { Verb } from '../verbs';
import { homeOf, isByItsOwner } from './actor';
import { foldAll, type Fold } from './fold';
import type { Approval, Settlement } from './rows';
import { toolFold } from './tool';

export const SETTLING_VERBS: Verb[] = ['tool.approved', 'tool.denied', 'tool.cancelled'];

export interface ApprovalState {
  asked: Interaction<'tool.asked'>;
  settlement?: Settlement;
}

/** The first answer settles a request, and only one signed by the home that asked counts. */
export const approvalFold: Fold<ApprovalState> = (state, record) => {
  if (!state) {
    return record.verb === 'tool.asked' ? { asked: record } : undefined;
  }
  if (state.settlement || homeOf(record.actor) !== homeOf(state.asked.actor)) {
    return state;
  }
  const settlement = settlementOf(record);
  return settlement ? { ...state, settlement } : state;
};

/** The request among the records of one call, if the owner was asked. */
export function approvalOf(records: Interaction[]): Approval | undefined {
  const tool = foldAll(toolFold, records);
  const state = foldAll(approvalFold, records);
  if (!tool || !state) {
    return undefined;
  }
  const { target, channel, time, patch } = state.asked;
  return {
    id: target.artifact,
    scope: channel,
    call: tool.call,
    rule: tool.decision?.rule ?? '',
    proposals: patch.proposals ?? [],
    guest: patch.guest,
    time,
    settlement: state.settlement,
  };
}

function settlementOf(record: Interaction): Settlement | undefined {
  const { time } = record;
  switch (record.verb) {
    case 'tool.approved':
    case 'tool.denied': {
      const outcome = record.verb === 'tool.approved' ? 'allowed' : 'denied';
      return isByItsOwner(record) ? { outcome, ...record.patch, time } : undefined;
    }
    case 'tool.cancelled':
      return { outcome: 'cancelled', reason: record.patch.reason, time };
    default:
      return undefined;
  }
}
