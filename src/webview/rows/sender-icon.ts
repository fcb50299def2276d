import type { MessageRow } from '../../ledger/folds/rows';

/** For a message that the owner has not written on this machine. `isMembers`: a member has, on theirs. */
export function senderIcon(
  message: Pick<MessageRow, 'isFired' | 'speaker' | 'source'>,
  isMembers = false,
): string {
  const { isFired, speaker, source } = message;
  if (speaker) {
    return speaker.role === 'human' ? 'person' : 'hubot';
  }
  if (source) {
    return 'comment-discussion';
  }
  if (isMembers) {
    return 'account';
  }
  return isFired ? 'watch' : 'mail';
}
