import type { Settlement } from '../../ledger/folds/rows';
import type { Place } from '../../ledger/verbs';

export const PLACES: Record<Place, string> = {
  panel: 'in the panel',
  notification: 'from a notification',
  terminal: 'in a terminal',
  discord: 'in Discord',
};

/** Who settled a request and where, such as "Allowed by you in the panel". */
export function describeSettlement(settlement: Settlement, who = 'you'): string {
  switch (settlement.outcome) {
    case 'allowed':
      return `Allowed by ${who} ${PLACES[settlement.place]}`;
    case 'denied':
      return `Denied by ${who} ${PLACES[settlement.place]}`;
    case 'cancelled':
      return `Withdrawn by Quipu: ${settlement.reason.replace(/\.$/, '')}`;
  }
}
