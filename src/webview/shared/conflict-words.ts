import type { DraftView } from '../../room/files/views';

export const DELETES_THE_LINES = 'Deletes these lines';

export function writersOf({ writers }: DraftView): string {
  return writers.map(({ name }) => name).join(', ');
}
