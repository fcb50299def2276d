import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT } from '../../scripts/support/paths';
import { fileArtifact } from '../../src/ledger/files/patches';
import { readLatest } from '../../src/ledger/reader';
import type { Hash } from '../../src/ledger/record';
import { layoutOf } from '../../src/ledger/sqlite/format';
import { readStoredLedger, type LedgerSite } from '../../src/room/data/stored-ledger';
import { ledgerFolder } from '../../src/room/home';
import { scriptedServer } from '../../test/support/scripted-agent';
import { repeat } from '../report';
import type { KeptRoom } from './kept-room';
import type { Order, Visit } from './visit';

const PROGRAM = path.join(ROOT, '.tools', 'bench-visit.js');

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
    const servers = { scripted: scriptedServer(path.join(home, 'agent'), '--controls') };
    return visit({ folder, home, dist, servers, scope: this.room.past.latestScope, ...more });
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

/** So that a room's code runs as it does in the product, and not through a loader of TypeScript. */
export function bundleVisit(): void {
  buildSync({
    entryPoints: [path.join(__dirname, 'visit.ts')],
    outfile: PROGRAM,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
  });
}

/** In a new process, so that no code is warm and the memory is the room's alone. */
export function visit(order: Order): Visit {
  const { stdout } = spawnSync(process.execPath, [PROGRAM, JSON.stringify(order)], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (stdout === '') {
    throw new Error(`The visit to ${order.folder} has failed.`);
  }
  return JSON.parse(stdout) as Visit;
}
