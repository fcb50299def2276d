import { oneLine } from '../../common/text';
import type { Interaction } from '../../ledger/record';
import type { Patch, Verb } from '../../ledger/verbs';
import { quote } from './layout';
import { PLACES } from './places';

type CallRecord = Interaction<Extract<Verb, `tool.${string}`>>;

const VERDICTS = { allow: 'lets through', ask: 'must ask about', deny: 'forbids' };
const BYPASSES = {
  allow: 'the rules allow it',
  ask: 'the rules ask first',
  deny: 'the rules forbid it',
};

export function isAboutCall(record: Interaction): record is CallRecord {
  return record.verb.startsWith('tool.');
}

/** `subject` is the call, as `Tool(argument)`. */
export function sentenceAboutCall(record: CallRecord, subject: string): string {
  switch (record.verb) {
    case 'tool.requested':
      return `calls ${subject}`;
    case 'tool.updated':
      return `says more about ${subject}`;
    case 'tool.classified':
      return `${VERDICTS[record.patch.verdict]} ${subject} (${grounds(record.patch, subject)})`;
    case 'tool.bypassed':
      return (
        `finds that ${subject} ran without passing the gate; ` +
        `${BYPASSES[record.patch.verdict]} (${grounds(record.patch, subject)})`
      );
    case 'tool.asked':
      return `asks the owner about ${subject}`;
    case 'tool.approved':
      return `allows ${subject} ${PLACES[record.patch.place]}`;
    case 'tool.denied': {
      const { place, reason } = record.patch;
      return `denies ${subject} ${PLACES[place]}${reason ? `\n${quote(reason)}` : ''}`;
    }
    case 'tool.cancelled':
      return `withdraws the request for ${subject}. ${record.patch.reason}`;
    case 'tool.executed':
      return `reports that ${subject} ${record.patch.status}`;
    case 'tool.abandoned':
      return `got no result for ${subject}`;
  }
}

/** The rule, after the part of the call that it is about unless that is all of it. */
function grounds({ rule, subject }: Patch<'tool.classified'>, call: string): string {
  return subject && oneLine(subject) !== call ? `${oneLine(subject)}: ${rule}` : rule;
}
