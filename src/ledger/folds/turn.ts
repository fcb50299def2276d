import type { Interaction } from '../record';
import type { Verb } from '../verbs';
import type { Fold } from './fold';

export const TURN_OPENERS: Verb[] = ['channel.message', 'turn.prompted'];
export const TURN_CLOSERS: Verb[] = ['turn.replied', 'turn.ended'];

/** A turn is queued with only a message, running once prompted, and over once it has an end. */
export interface TurnState {
  id: string;
  scope: string;
  /** What the agent is asked. */
  text: string;
  message?: Interaction<'channel.message'>;
  prompt?: Interaction<'turn.prompted'>;
  end?: Interaction<'turn.replied' | 'turn.ended'>;
}

export const turnFold: Fold<TurnState> = (turn, record) => {
  const identity = { id: record.target.artifact, scope: record.channel };
  switch (record.verb) {
    case 'channel.message':
      return turn ?? { ...identity, text: record.patch.text, message: record };
    case 'turn.prompted':
      return { ...identity, text: record.patch.again?.text ?? '', ...turn, prompt: record };
    case 'turn.replied':
    case 'turn.ended':
      return turn && { ...turn, end: turn.end ?? record };
    default:
      return turn;
  }
};
