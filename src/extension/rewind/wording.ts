import { counted } from '../../common/counted';
import { startOf } from '../../common/start-of';
import type { RewindPreview } from '../../room/frontier/views';
import type { Wish } from '../../webview/protocol/rewind';

const LONGEST_EXCERPT = 60;

/** `verb` is for a button, and `deed` for a question or a title. */
export function wordsFor(wish: Wish): { verb: string; deed: string } {
  switch (wish.kind) {
    case 'before': {
      const point = wish.text?.trim() ? `“${excerptOf(wish.text)}”` : 'this message';
      return { verb: 'Rewind', deed: `Rewind to before ${point}` };
    }
    case 'retry':
      return { verb: 'Retry', deed: 'Retry the turn' };
    case 'edit':
      return { verb: 'Resend', deed: 'Resend the edited message' };
    case 'checkpoint':
      return { verb: 'Return', deed: `Return to “${excerptOf(wish.name)}”` };
    case 'bringBack':
      return { verb: 'Bring Back', deed: 'Bring back what was rewound' };
  }
}

/** Such as "Ada forgets 2 turns and gets 1 turn back." */
export function describeMemory(
  agent: string,
  preview: Pick<RewindPreview, 'forgottenTurns' | 'restoredTurns' | 'movesConversation'>,
): string {
  const { forgottenTurns, restoredTurns, movesConversation } = preview;
  if (!movesConversation) {
    return 'The conversation stays as it is.';
  }
  const changes = [
    forgottenTurns > 0 && `forgets ${counted(forgottenTurns, 'turn')}`,
    restoredTurns > 0 && `gets ${counted(restoredTurns, 'turn')} back`,
  ].filter(Boolean);
  return `${agent} ${changes.join(' and ') || 'goes on from there'}.`;
}

/** The beginning of a text, on one line. */
export function excerptOf(text: string, longest = LONGEST_EXCERPT): string {
  return startOf(text, longest);
}
