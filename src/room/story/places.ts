import type { Place } from '../../ledger/verbs';

export const PLACES: Record<Place, string> = {
  panel: 'in the panel',
  notification: 'from a notification',
  terminal: 'on the command line',
  discord: 'in Discord',
};
