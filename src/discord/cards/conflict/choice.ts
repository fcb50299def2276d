import { messageOf } from '../../../common/errors';
import type { CommandOf } from '../../../room/commands';
import { EMOJI } from '../../glyphs';
import type { Answer } from '../../interactions';
import { plain } from '../../text/escape';
import type { Action } from '../action';
import type { Filled } from '../kind';
import { hasMaskOf, OWN_TEXT } from './card';

export type Choice = CommandOf<'resolveConflict'>['choice'];

/** `refusal` is Markdown. `delay` says why a choice that counts is not on disk yet. */
export type Outcome = { refusal: string } | { delay?: string };

export const HAS_CHANGED =
  'The drafts have changed since you looked, so nothing was chosen. See the card again.';

/** Carries out what the owner has clicked or typed. A text that is refused goes back to them. */
export async function answerChoice(
  action: Action,
  filled: Filled,
  choose: (choice: Choice) => Promise<Outcome>,
): Promise<Answer | undefined> {
  const [text] = filled.get(OWN_TEXT) ?? [];
  const choice = text === undefined ? { draft: action.details[1] ?? '' } : { text };
  const outcome = await choose(choice).catch((error: unknown): Outcome => ({
    refusal: `${EMOJI.warning} ${plain(messageOf(error))}`,
  }));
  if (!('refusal' in outcome)) {
    const { delay } = outcome;
    return delay ? { content: `Resolved, but not on disk yet. ${plain(delay)}` } : undefined;
  }
  const { refusal } = outcome;
  return text === undefined
    ? { content: refusal }
    : { content: `${refusal}\nYour text is attached.`, files: [{ name: 'yours.txt', text }] };
}

export function refuseMasks(drafts: { text: string }[], ownText: string): void {
  if (drafts.some(({ text }) => hasMaskOf(text, ownText))) {
    throw new Error(
      'Your text has a mask where a draft has a secret, so nothing was written. ' +
        'Take a draft, or write the merge in the editor.',
    );
  }
}
