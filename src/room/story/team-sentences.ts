import { shorten } from '../../ledger/call-name';
import type { Interaction } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';
import { quote } from './layout';

type Family = 'agent' | 'roster' | 'status' | 'markdown' | 'pull' | 'mail';

type TeamRecord = Interaction<Extract<Verb, `${Family}.${string}`>>;

export function isAboutTeam(record: Interaction): record is TeamRecord {
  return /^(agent|roster|status|markdown|pull|mail)\./.test(record.verb);
}

/** `subject` is the name of the agent that the record is about. */
export function sentenceAboutTeam(record: TeamRecord, subject: string, folder: string): string {
  switch (record.verb) {
    case 'agent.identity': {
      if (record.patch.knot) {
        return `adds an agent for the knot ${record.patch.name} (${record.patch.type})`;
      }
      // Only the owner changes an agent, and then the cause is its record before.
      const deed = record.role === 'owner' && record.caused_by.length > 0 ? 'changes' : 'adds';
      return `${deed} the agent ${record.patch.name} (${record.patch.type})`;
    }
    case 'agent.removed':
      return record.patch.movedTo
        ? `moves the agent ${subject} to ${record.patch.movedTo}`
        : `removes the agent ${subject}`;
    case 'agent.deactivated':
      return `deactivates the agent ${subject}`;
    case 'agent.reactivated':
      return `starts the agent ${subject} again`;
    case 'roster.ordered':
      return 'puts the agents in another order';
    case 'status.set':
      return record.patch.status ? `sets its status: ${record.patch.status}` : 'clears its status';
    case 'markdown.displayed':
      return `shows ${shorten(record.patch.path, folder)}`;
    case 'pull.noted':
      return `lists the pull request ${record.patch.url}`;
    case 'pull.removed':
      return `takes ${record.patch.url} off the list${record.patch.isMerged ? ', as merged' : ''}`;
    case 'mail.sent': {
      const held = record.patch.isHeld ? ', held by the loop guard' : '';
      return `writes to ${subject}${held}\n${quote(record.patch.content)}`;
    }
    case 'mail.released':
      return 'lets a held message go on';
    case 'mail.delivered':
      return 'delivers the message';
  }
}
