import { isFingerprint } from '../../ledger/members/patches';
import { LONGEST_NAME, tidyName } from '../../ledger/members/wording';

export function checkedName(name: string): string {
  if (Array.from(name.trim()).length > LONGEST_NAME) {
    throw new Error(`A member’s name can have at most ${LONGEST_NAME} characters.`);
  }
  const tidy = tidyName(name);
  if (tidy === '') {
    throw new Error('A member needs a name.');
  }
  return tidy;
}

/** Takes it as people copy it: in either case, and with or without spaces or colons. */
export function checkedFingerprint(text: string): string {
  const home = text.replaceAll(/[\s:]/g, '').toLowerCase();
  if (!isFingerprint(home)) {
    throw new Error(
      `"${tidyName(text)}" is not a whole fingerprint. Give all 32 hexadecimal digits, as the ` +
        'member sees them: anyone can make a key that starts with the same few.',
    );
  }
  return home;
}
