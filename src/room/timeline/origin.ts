import { signerOf } from '../../ledger/members/roles';
import type { Roster } from '../../ledger/members/roster';
import type { Doubt, Entry } from '../../ledger/record';
import type { Mark } from './views';

/** Each completes "Unverified:". */
const DOUBTS: Record<Doubt, string> = {
  stranger: 'its key is not admitted',
  removed: 'its key had been removed',
  intrusion: 'it intrudes on what another machine hosts',
  roster: 'its key may not change the roster',
  elsewhere: 'it is about another shared room',
  future: 'it is dated more than a day ahead',
};

const FORMER: Mark = {
  name: 'former member',
  reason: 'Its author no longer shares this room, so it is history and decides nothing.',
};

/** How far a synced record is trusted, if not in full. */
export function standingMarks(entry: Entry, roster: Roster | undefined): Mark[] {
  const { synced, unverified, granted } = entry;
  if (!unverified) {
    return synced && !granted ? [FORMER] : [];
  }
  const isWaiting = unverified === 'stranger' && roster?.waiting.has(signerOf(entry));
  const detail = isWaiting ? 'its key awaits admission' : DOUBTS[unverified];
  return [{ name: 'unverified', detail, reason: `It decides nothing, because ${detail}.` }];
}
