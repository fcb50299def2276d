import { describeRewind } from '../../../ledger/folds/rewind-row';
import { describeEnd, describeTerms } from '../../../ledger/folds/watch-words';
import type { Statement } from '../../../ledger/ledger';
import type { Patch, Verb } from '../../../ledger/verbs';
import type { Body } from '../../delivery/contract';
import { EMOJI } from '../../glyphs';
import { inlineCode } from '../../text/escape';
import { shortLine } from './fit';
import { shortName, type Opening } from './words';

const TEXT_LENGTH = 400;

export const CUE_VERBS: Verb[] = [
  'scope.opened',
  'watch.armed',
  'watch.disarmed',
  'frontier.rewind',
  'frontier.checkpoint',
  'frontier.unpinned',
];

const ORIGINS: Record<NonNullable<Patch<'scope.opened'>['origin']>['kind'], string> = {
  import: 'goes on from an imported session',
  fork: 'is a fork of another',
  'hand-over': 'was handed over from another',
  move: 'was moved here from another room',
};

/** The one line for a record that needs no other to be told, if it gets one. */
export function renderCue({ verb, patch }: Statement): Body | undefined {
  switch (verb) {
    case 'scope.opened':
      return patch.origin && cue('imported', `This conversation ${ORIGINS[patch.origin.kind]}.`);
    case 'watch.armed': {
      const command = shortLine(patch.command, TEXT_LENGTH, inlineCode);
      const terms = line(describeTerms(patch));
      return cue('watch', `The watch "${shortName(patch.name)}" is armed: ${command}. ${terms}`);
    }
    case 'watch.disarmed':
      return cue(
        'watch',
        `The watch "${shortName(patch.name)}" has ended: ${line(describeEnd(patch))}`,
      );
    case 'frontier.rewind': {
      const hint = patch.movesConversation ? ` ${EMOJI.rewind} here takes that back.` : '';
      return cue('rewind', line(describeRewind(patch).notice) + hint);
    }
    case 'frontier.checkpoint':
      return cue(
        'checkpoint',
        `Set the checkpoint "${line(patch.name)}". ${EMOJI.rewind} here returns to it.`,
      );
    case 'frontier.unpinned':
      return cue('checkpoint', `Removed the checkpoint "${line(patch.name)}".`);
    default:
      return undefined;
  }
}

/** For a turn that takes up an earlier message. `opening` is the new turn's own. */
export function renderRerun(opening: Opening): Body {
  return cue(
    'retry',
    opening.kind === 'notice' ? line(opening.text) : 'Sending the message again.',
  );
}

export function renderDrop(): Body {
  return cue('stopped', 'The message was taken out of the queue, and the agent never got it.');
}

function cue(glyph: keyof typeof EMOJI, text: string): Body {
  return { content: `-# ${EMOJI[glyph]} ${text}` };
}

function line(text: string): string {
  return shortLine(text, TEXT_LENGTH);
}
