import type { Interaction } from '../../ledger/record';
import type { Place, PlanStep } from '../../ledger/verbs';
import { indent, oneLine } from '../text';

const PLACES: Record<Place, string> = {
  panel: 'in the panel',
  notification: 'from a notification',
  terminal: 'on the command line',
};

const VERDICTS = { allow: 'lets through', ask: 'must ask about', deny: 'forbids' };
const STEP_MARKS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

/**
 * What a record says, to follow the name of its actor. Speech is quoted with `>`, and deeds are not.
 * `subject` is the call that the record is about, or the whole text that it is a segment of.
 */
export function sentenceFor(record: Interaction, subject: string): string {
  switch (record.verb) {
    case 'agent.identity':
      return `adds the agent ${record.patch.name} (${record.patch.type})`;
    case 'scope.opened':
      return 'opens a conversation';
    case 'scope.titled':
      return `titles the conversation "${record.patch.title}"`;
    case 'session.started':
      return record.patch.primed
        ? `starts a new session, primed from the ledger. ${record.patch.primed.reason}`
        : 'starts a session';
    case 'channel.message':
      return quote(record.patch.text);
    case 'turn.prompted':
      return record.patch.again
        ? `prompts the agent again, after the ${record.patch.again.after}`
        : 'prompts the agent';
    case 'turn.said':
      return quote(subject);
    case 'turn.thought':
      return `thinks: ${oneLine(subject.trim())}`;
    case 'turn.planned':
      return `plans:\n${describePlan(record.patch.steps)}`;
    case 'turn.stopped':
      return `stops the turn ${PLACES[record.patch.place]}`;
    case 'turn.replied':
      return record.patch.stopReason === 'end_turn'
        ? 'ends its turn'
        : `ends its turn (${record.patch.stopReason})`;
    case 'turn.ended':
      return `marks the turn ${record.patch.outcome}. ${record.patch.detail ?? ''}`;
    case 'tool.requested':
      return `calls ${subject}`;
    case 'tool.updated':
      return `says more about ${subject}`;
    case 'tool.classified':
      return `${VERDICTS[record.patch.verdict]} ${subject} (${record.patch.rule})`;
    case 'tool.asked':
      return `asks the owner about ${subject}`;
    case 'tool.approved':
      return `allows ${subject} ${PLACES[record.patch.place]}`;
    case 'tool.denied':
      return `denies ${subject} ${PLACES[record.patch.place]}`;
    case 'tool.cancelled':
      return `withdraws the request for ${subject}. ${record.patch.reason}`;
    case 'tool.executed':
      return `reports that ${subject} ${record.patch.status}`;
    case 'tool.abandoned':
      return `got no result for ${subject}`;
  }
}

export function describePlan(steps: PlanStep[]): string {
  return steps.map(({ status, text }) => `${STEP_MARKS[status]} ${oneLine(text)}`).join('\n');
}

function quote(text: string): string {
  return indent(text.trim(), '> ');
}
