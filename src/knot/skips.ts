import { groupBy } from '../common/group-by';
import { ROOM_CHANNEL } from '../ledger/record';
import { QUIPU } from '../room/authors';
import { newId } from '../room/ids';
import type { RigParts } from './parts';
import type { Skip } from './watch/skips';

/** A new knot may find thousands of strands. */
const MOST_NAMED = 10;

/** Says in the room's story why a knot has not run: one record for each knot and reason. */
export function recordSkips({ room, definition, standing }: RigParts, skips: Skip[]): void {
  for (const alike of groupBy(skips, ({ knot, why }) => `${why} ${knot}`).values()) {
    const [first] = alike;
    if (first) {
      const [loom = '', ...id] = first.knot.split('/');
      const files = alike.slice(0, MOST_NAMED).map(({ file }) => file);
      const knot = { rig: definition().name, loom, knot: id.join('/') };
      room.ledger.append({
        author: QUIPU,
        channel: ROOM_CHANNEL,
        artifact: `skip:${newId()}`,
        verb: 'strand.skipped',
        patch: { ...knot, files, count: alike.length, why: first.why },
        causes: standing.consent ? [standing.consent] : [],
      });
    }
  }
}
