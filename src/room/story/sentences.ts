import { oneLine } from '../../common/text';
import { erasedBy } from '../../ledger/erasure';
import { nameAttachment } from '../../ledger/folds/attachment-name';
import { describeRewind } from '../../ledger/folds/rewind-row';
import { sendersOf } from '../../ledger/folds/turn-rows';
import type { Interaction } from '../../ledger/record';
import type { Patch, PlanStep } from '../../ledger/verbs';
import { sentenceAboutImport } from '../data/wording';
import { isAboutCall, sentenceAboutCall } from './call-sentences';
import { isAboutDiscord, sentenceAboutDiscord } from './discord-sentences';
import { isAboutFiles, sentenceAboutFiles } from './file-sentences';
import { isAboutKnowledge, sentenceAboutKnowledge } from './knowledge-sentences';
import { quote, shortHash } from './layout';
import { isAboutMembers, sentenceAboutMembers } from './member-sentences';
import { isAboutOffers, sentenceAboutOffers } from './offer-sentences';
import { PLACES } from './places';
import { isAboutRig, sentenceAboutRig } from './rig-sentences';
import { isAboutTalk, sentenceAboutTalk } from './talk-sentences';
import { isAboutTeam, sentenceAboutTeam } from './team-sentences';
import { isAboutWatch, sentenceAboutWatch } from './watch-sentences';

const ORIGINS = { fork: 'a fork', move: 'a move', 'hand-over': 'a hand-over', import: 'an import' };
const STEP_MARKS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' };

/**
 * What a record says, to follow the name of its actor. Speech is quoted with `>`, and deeds are not.
 * `subject` is the call or the agent that the record is about, or the text that it is a segment of.
 */
export function sentenceFor(record: Interaction, subject: string, folder: string): string {
  if (isAboutCall(record)) {
    return sentenceAboutCall(record, subject);
  }
  if (isAboutTeam(record)) {
    return sentenceAboutTeam(record, subject, folder);
  }
  if (isAboutFiles(record)) {
    return sentenceAboutFiles(record, subject);
  }
  if (isAboutOffers(record)) {
    return sentenceAboutOffers(record);
  }
  if (isAboutRig(record)) {
    return sentenceAboutRig(record, folder);
  }
  if (isAboutWatch(record)) {
    return sentenceAboutWatch(record);
  }
  if (isAboutDiscord(record)) {
    return sentenceAboutDiscord(record);
  }
  if (isAboutMembers(record)) {
    return sentenceAboutMembers(record);
  }
  if (isAboutTalk(record)) {
    return sentenceAboutTalk(record);
  }
  if (isAboutKnowledge(record)) {
    return sentenceAboutKnowledge(record);
  }
  switch (record.verb) {
    case 'ledger.imported':
      return sentenceAboutImport(record.patch);
    case 'row.inherited':
      return `carries over an earlier ${record.patch.row.kind}`;
    case 'scope.opened':
      return record.patch.origin
        ? `opens a conversation, by ${ORIGINS[record.patch.origin.kind]}`
        : 'opens a conversation';
    case 'frontier.rewind':
      return describeRewind(record.patch).deed;
    case 'frontier.checkpoint': {
      const { name, place } = record.patch;
      return `sets the checkpoint "${name}"${place ? ` ${PLACES[place]}` : ''}`;
    }
    case 'frontier.unpinned':
      return `removes the checkpoint "${record.patch.name}"`;
    case 'record.erased':
      return `erases the content of ${shortHash(erasedBy(record))} (${record.patch.verb})`;
    case 'scope.resumed':
      return 'comes back to the conversation';
    case 'scope.titled':
      return `titles the conversation "${record.patch.title}"`;
    case 'scope.archived':
      return record.patch.isArchived ? 'archives the conversation' : 'brings the conversation back';
    case 'scope.configured':
      return `sets the agent’s ${record.patch.picker} to ${record.patch.value}`;
    case 'image.added':
      return `adds an image (${record.patch.mimeType})`;
    case 'rule.remembered': {
      const reach = record.patch.scope ? 'conversation' : 'room';
      return `always allows ${record.patch.rule} in this ${reach}`;
    }
    case 'rule.revoked':
      return `revokes the rule ${record.patch.rule}`;
    case 'launch.decided': {
      const { isAccepted, type, command } = record.patch;
      return `${isAccepted ? 'accepts' : 'declines'} the repository’s command for ${type}: ${command}`;
    }
    case 'session.started':
      return record.patch.primed
        ? `starts a new session, primed from the ledger. ${record.patch.primed.reason}`
        : 'starts a session';
    case 'channel.message': {
      const { text, attachments = [], source, context } = record.patch;
      const names = attachments.map((each) => `attaches ${oneLine(nameAttachment(each, folder))}`);
      const where = source ? [`writes ${PLACES.discord}`] : [];
      const added = context ? [`with context for the agent: ${oneLine(context)}`] : [];
      return [...where, quote(text), ...names, ...added].join('\n');
    }
    case 'message.edited':
      return `changes a queued message to\n${quote(record.patch.text)}`;
    case 'message.dropped':
      return 'drops a queued message';
    case 'turn.prompted':
      return describePrompt(record.patch);
    case 'turn.said':
      return quote(subject);
    case 'turn.thought':
      return `thinks: ${oneLine(subject.trim())}`;
    case 'turn.quoted':
      return `reports as the user’s words: ${oneLine(subject.trim())}`;
    case 'turn.metered':
      return `has used ${record.patch.used} of ${record.patch.size} tokens`;
    case 'question.asked':
      return `asks\n${quote(record.patch.message)}`;
    case 'question.answered':
      return record.patch.values
        ? `answers ${JSON.stringify(record.patch.values)}`
        : 'declines to answer';
    case 'question.withdrawn':
      return 'withdraws the question';
    case 'shell.started':
      return `runs ${record.patch.command}`;
    case 'shell.printed':
      return `gets output from the command\n${quote(record.patch.text)}`;
    case 'shell.ended': {
      const { outcome, exitCode, detail = '' } = record.patch;
      const code = exitCode === undefined ? '' : ` with code ${exitCode}`;
      return `marks the command ${outcome}${code}. ${detail}`;
    }
    case 'shell.attached':
      return 'adds the command’s result to the prompt';
    case 'shell.discarded':
      return 'keeps the command’s result from the agent';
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
  }
}

export function describePlan(steps: PlanStep[]): string {
  return steps.map(({ status, text }) => `${STEP_MARKS[status]} ${oneLine(text)}`).join('\n');
}

function describePrompt({ again, own }: Patch<'turn.prompted'>): string {
  if (own?.watches) {
    return 'prompts the agent with what its watches have seen';
  }
  if (own?.strand) {
    return `prompts the knot with\n${quote(own.text)}`;
  }
  if (own) {
    const what = own.mail ? `the messages of ${sendersOf(own.mail)}` : 'its standing instructions';
    return `prompts the agent with ${what}`;
  }
  return again ? `prompts the agent again, after the ${again.after}` : 'prompts the agent';
}
