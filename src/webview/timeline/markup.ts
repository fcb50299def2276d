export const LIST_ID = 'records';

/** Selects the rows of the list. */
export const ROWS = '[role=option]';

export function rowIdOf(hash: string): string {
  return `record-${hash}`;
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}
