import { exactLine, oneLine } from '../../common/text';
import type { Posted } from '../delivery/contract';
import { EMOJI, SIGNS } from '../glyphs';
import { masked } from '../text/mask';

/** Tells whoever watches the terminal what is asked, and where the card went. */
export function askingNote(asks: string, posted: Posted | undefined): string {
  return `${EMOJI.asks} asks: ${exactLine(oneLine(masked(asks)))}  ${SIGNS.step} ${fateOf(posted)}`;
}

function fateOf(posted: Posted | undefined): string {
  if (!posted) {
    return 'prompt not sent: answer it in the editor or the terminal';
  }
  return posted.isDm
    ? 'prompt sent to dm'
    : `prompt sent to channel — DM unavailable: ${posted.whyNoDm ?? 'Discord refused it'}`;
}
