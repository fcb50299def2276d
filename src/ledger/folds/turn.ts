import type { Attachment } from '../attachment';
import type { Interaction } from '../record';
import type { Verb } from '../verbs';
import { homeOf } from './actor';
import type { Fold } from './fold';

export const TURN_OPENERS: Verb[] = ['channel.message', 'turn.prompted'];
export const TURN_CLOSERS: Verb[] = ['turn.replied', 'turn.ended', 'message.dropped'];

/** A turn is queued with only a message, running once prompted, and over once it has an end. */
export interface TurnState {
  id: string;
  scope: string;
  /** What the agent is asked. */
  text: string;
  attachments: Attachment[];
  /** What a surface has added for the agent. */
  context?: string;
  message?: Interaction<'channel.message'>;
  prompt?: Interaction<'turn.prompted'>;
  stop?: Interaction<'turn.stopped'>;
  end?: Interaction<'turn.replied' | 'turn.ended' | 'message.dropped'>;
  /** Absent if it has none. */
  checkpoints?: Interaction<'frontier.checkpoint'>[];
}

export const turnFold: Fold<TurnState> = (turn, record) => {
  const identity = { id: record.target.artifact, scope: record.channel };
  switch (record.verb) {
    case 'channel.message': {
      const { text, attachments = [], context } = record.patch;
      return turn ?? { ...identity, text, attachments, context, message: record };
    }
    case 'message.edited':
      return turn && !turn.prompt ? { ...turn, text: record.patch.text } : turn;
    case 'turn.prompted': {
      const { again, own } = record.patch;
      const { text = own?.text ?? '', attachments = own?.strand?.attachments ?? [] } = again ?? {};
      return { ...identity, text, attachments, context: again?.context, ...turn, prompt: record };
    }
    case 'turn.stopped':
      return turn && { ...turn, stop: record };
    case 'message.dropped':
    case 'turn.replied':
    case 'turn.ended':
      return turn && { ...turn, end: turn.end ?? record };
    case 'frontier.checkpoint':
    case 'frontier.unpinned':
      return turn && { ...turn, checkpoints: checkpointsAfter(turn, record) };
    default:
      return turn;
  }
};

/** Only the home in which the turn ran can name the point after it. */
function checkpointsAfter(
  { end, checkpoints }: TurnState,
  record: Interaction<'frontier.checkpoint' | 'frontier.unpinned'>,
): TurnState['checkpoints'] {
  if (!end || homeOf(record.actor) !== homeOf(end.actor)) {
    return checkpoints;
  }
  const others = checkpoints?.filter(({ patch }) => patch.name !== record.patch.name) ?? [];
  const all = record.verb === 'frontier.checkpoint' ? [...others, record] : others;
  return all.length > 0 ? all : undefined;
}
