import { Identity } from '../../../src/ledger/identity';
import { Ledger } from '../../../src/ledger/ledger';
import { ROOM_CHANNEL } from '../../../src/ledger/record';
import { openSqliteStore } from '../../../src/ledger/sqlite/sqlite-store';
import { OWNER } from '../../../src/room/authors';
import type { Site } from '../../support/room';
import { DIST } from '../../support/sandbox';

/** Puts all the records of a closed room into a volume. That takes an append, which changes nothing. */
export async function sealAll({ ledgerFolder: directory, home, log }: Site): Promise<void> {
  const store = await openSqliteStore({ directory, dist: DIST, log, recordsPerVolume: 1 });
  const ledger = new Ledger(store, await Identity.load(home));
  const place = { author: OWNER, channel: ROOM_CHANNEL, artifact: 'roster', causes: [] };
  await ledger.commit({ ...place, verb: 'roster.ordered', patch: { agents: [] } });
  await ledger.close();
}
