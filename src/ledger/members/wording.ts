import { oneLine, printable } from '../../common/text';

export const LONGEST_NAME = 60;

export function tidyName(name: string): string {
  return Array.from(printable(oneLine(name)).trim())
    .slice(0, LONGEST_NAME)
    .join('');
}

/** To tell homes apart at a glance. Never enough to admit one by. */
export function shortFingerprint(home: string): string {
  return home.slice(0, 6);
}
