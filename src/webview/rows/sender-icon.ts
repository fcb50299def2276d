import type { MessageRow } from '../../ledger/folds/rows';

/** For a message that the owner has not written on this machine. */
export function senderIcon(message: Pick<MessageRow, 'isFired' | 'speaker' | 'source'>): string {
  const { isFired, speaker, source } = message;
  if (speaker) {
    return speaker.role === 'human' ? 'person' : 'hubot';
  }
  if (source) {
    return 'comment-discussion';
  }
  return isFired ? 'watch' : 'mail';
}
