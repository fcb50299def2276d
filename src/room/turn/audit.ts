import type { Call } from '../../ledger/call';
import { describeCall } from '../../ledger/call-name';
import { QUIPU } from '../authors';
import type { RoomParts } from '../parts';
import type { CallRecord, ResultEvent } from './call-recorder';
import type { TurnSetting } from './context';
import { patchOf } from './gate';

const WITHHELD = 'Quipu did not keep what this call gave, because the rules deny it.';

/** Whether a result shows that the agent ran a call which the gate had not let through. */
export function hasBypassed(record: CallRecord, { status }: ResultEvent): boolean {
  // Agents also report as failed a call that they refused themselves. But a command that fails has run.
  const hasRun = status === 'completed' || (record.call.kind === 'shell' && !record.isJudged);
  return hasRun && !record.hasPassed && !record.hasEnded;
}

/**
 * Records such a call with what the rules say of it, and then its result. Answers with what to
 * tell the owner if the turn must stop.
 */
export async function auditBypass(
  { permissions, site }: RoomParts,
  { scope, guest }: TurnSetting,
  record: CallRecord,
  result: ResultEvent,
): Promise<string | undefined> {
  const decision = await permissions.review(record.call, scope, guest);
  if (record.hasEnded) {
    return undefined;
  }
  record.append(QUIPU, { verb: 'tool.bypassed', patch: patchOf(decision) });
  const isForbidden = decision.verdict === 'deny';
  record.finish(isForbidden ? { ...result, output: WITHHELD, diffs: [] } : result);
  const hasActedForGuest =
    guest !== undefined && decision.verdict === 'ask' && isKnownToAct(record.call);
  if (!isForbidden && !record.isJudged && !hasActedForGuest) {
    return undefined;
  }
  const why = isForbidden ? `${decision.rule} denies it` : 'you had not allowed it';
  return (
    `Quipu stopped the turn: the agent ran ${describeCall(record.call, site.folder)} without ` +
    `passing the gate, although ${why}.`
  );
}

/** An unknown tool, or a read that names no file, may as well be a thought. */
function isKnownToAct(call: Call): boolean {
  if (call.kind === 'read' || call.kind === 'search') {
    return call.paths.length > 0;
  }
  return call.kind === 'edit' || call.kind === 'shell' || call.kind === 'fetch';
}
