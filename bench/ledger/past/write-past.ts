import { setTimeout as sleep } from 'node:timers/promises';
import { Identity } from '../../../src/ledger/identity';
import { openSqliteStore } from '../../../src/ledger/sqlite/sqlite-store';
import type { LedgerSite } from '../../../src/room/data/stored-ledger';
import { ledgerFolder } from '../../../src/room/home';
import { Dice } from './dice';
import { Scribe } from './scribe';
import { Sources } from './sources';
import { PastTeam } from './team';

const MEAN_TURNS = 6;
/** Several pages, whatever the size of the room. */
const LAST_TURNS = 12;
/** More than the conversations that are under way at the goal can add. */
const MOST_OVERSHOOT = 10_000;

export interface Past {
  records: number;
  conversations: number;
  files: number;
  latestScope: string;
  /** Relative to the folder. Of all files, it has about the longest history. */
  busiestFile: string;
}

/** Fills a folder and its ledger with whole conversations, until it has at least `size` records. */
export async function writePast(site: LedgerSite, size: number): Promise<Past> {
  const { folder, home, dist, log } = site;
  const identity = await Identity.load(home);
  const store = await openSqliteStore({ directory: ledgerFolder(home, folder), dist, log });
  try {
    const dice = new Dice();
    const scribe = new Scribe(store, identity, size + MOST_OVERSHOOT);
    const sources = new Sources(scribe, dice, folder);
    const team = new PastTeam({ scribe, dice, sources });
    let conversations = 1;
    for (; scribe.count < size; conversations++) {
      team.work(dice.around(MEAN_TURNS));
      await scribe.saveIfDue();
    }
    const latestScope = team.converse('Ada', LAST_TURNS);
    await scribe.finish();
    sources.writeToDisk();
    // In a real room the index of words grows with the records. Here they come faster.
    while (!(await store.locate?.(['ANY']))) {
      await sleep(1000);
    }
    const [records, files] = [scribe.count, sources.all.length];
    return { records, conversations, files, latestScope, busiestFile: sources.all[0]?.name ?? '' };
  } finally {
    await store.close();
  }
}
