import { nameGuest } from '../../ledger/folds/guest-words';
import type { Attribution } from '../../ledger/folds/rows';
import { PLACES } from '../shared/settlement';

export function describeOpening({ author, speaker, source }: Attribution, member?: string): string {
  const where = source ? ` ${PLACES.discord}` : '';
  if (speaker) {
    return `the message of ${nameGuest(speaker)}${where}`;
  }
  if (author === 'owner') {
    return `${member === undefined ? 'your' : `${member}’s`} message${where}`;
  }
  return author === 'quipu' ? 'Quipu’s prompt' : `${author}’s message`;
}

/** Like answers as one phrase, such as "2 allowed by you in the panel", with the first one's call. */
export function describeAnswers(
  answers: Attribution['answers'],
  owner = 'you',
): { text: string; call: string }[] {
  const groups = new Map<string, { count: number; call: string }>();
  for (const { call, outcome, author, place } of answers) {
    const words = `${outcome} by ${author === 'owner' ? owner : author} ${PLACES[place]}`;
    const group = groups.get(words) ?? { count: 0, call };
    groups.set(words, { ...group, count: group.count + 1 });
  }
  return [...groups].map(([words, { count, call }]) => ({ text: `${count} ${words}`, call }));
}
