import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { fileArtifact } from '../../src/ledger/files/patches';
import { readLatest } from '../../src/ledger/reader';
import type { Hash } from '../../src/ledger/record';
import { layoutOf } from '../../src/ledger/sqlite/format';
import { readStoredLedger, type LedgerSite } from '../../src/room/data/stored-ledger';
import { ledgerFolder } from '../../src/room/home';
import { repeat } from '../report';
import type { KeptRoom } from './kept-room';
import type { Order, Visit } from './visit';

/** Visits a copy of a kept room, which it may change. */
export class Visitor {
  readonly #site: LedgerSite;

  constructor(private readonly room: KeptRoom) {
    this.#site = { ...room.site, home: `${room.site.home}-copy` };
    this.remove();
    cpSync(room.site.home, this.#site.home, { recursive: true });
  }

  visit(more: Pick<Order, 'hashes' | 'texts' | 'steps'> = {}): Visit {
    const { folder, home, dist } = this.#site;
    return visit({ folder, home, dist, scope: this.room.past.latestScope, ...more });
  }

  deleteCache(): void {
    const { home, folder } = this.#site;
    rmSync(layoutOf(ledgerFolder(home, folder)).folds, { force: true });
  }

  randomRecords(count: number): Promise<Hash[]> {
    return readStoredLedger(this.#site, async (store) => {
      const chosen = await repeat(count, () =>
        store.query({ arrivedAfter: randomInt(this.room.past.records), limit: 1 }),
      );
      return chosen.flat().map(({ hash }) => hash);
    });
  }

  /** The first and the last edit of the busiest file. */
  busiestEdits(): Promise<Hash[]> {
    return readStoredLedger(this.#site, async (store) => {
      const artifacts = [fileArtifact(this.room.past.busiestFile)];
      const [first] = await store.query({ artifacts, limit: 1 });
      return [first, await readLatest(store, { artifacts })].flatMap((each) => each?.hash ?? []);
    });
  }

  /** The ticket that the room's first message names. */
  oldestTicket(): Promise<string> {
    return readStoredLedger(this.#site, async (store) => {
      const [first] = await store.query({ verbs: ['channel.message'], limit: 1 });
      return /ticket \d+:/.exec(JSON.stringify(first?.patch))?.[0] ?? '';
    });
  }

  remove(): void {
    rmSync(this.#site.home, { recursive: true, force: true });
  }
}

/** In a new process, so that no code is warm and the memory is the room's alone. */
export function visit(order: Order): Visit {
  const args = [...process.execArgv, path.join(__dirname, 'visit.ts'), JSON.stringify(order)];
  const { stdout } = spawnSync(process.execPath, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (stdout === '') {
    throw new Error(`The visit to ${order.folder} has failed.`);
  }
  return JSON.parse(stdout) as Visit;
}
