import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/support/paths';
import { sha256 } from '../../src/ledger/hash';
import type { LedgerSite } from '../../src/room/data/stored-ledger';
import { writePast, type Past } from './past/write-past';

const SHELF = process.env.QUIPU_BENCH_ROOMS ?? path.join(ROOT, '.tools', 'bench-rooms');
/** A room is made again when the code in these has changed. */
const MAKERS = ['bench/ledger/past', 'src/ledger/sqlite'];

export interface KeptRoom {
  site: LedgerSite;
  past: Past;
}

/** A generated room, which stays for later runs. Open only a copy of its home. */
export async function keptRoom(size: number): Promise<KeptRoom> {
  const root = path.join(SHELF, String(size));
  const site = {
    folder: path.join(root, 'project'),
    home: path.join(root, 'home'),
    dist: path.join(ROOT, 'dist'),
    log: { info: () => undefined, trace: () => undefined, warn: console.error },
  };
  // Written last, so a room that was left unfinished does not count.
  const receipt = path.join(root, `${fingerprint(root)}.json`);
  if (!existsSync(receipt)) {
    console.error(`Generating ${size.toLocaleString('en')} records in ${root}`);
    rmSync(root, { recursive: true, force: true });
    mkdirSync(site.folder, { recursive: true });
    writeFileSync(receipt, JSON.stringify(await writePast(site, size)));
  }
  return { site, past: JSON.parse(readFileSync(receipt, 'utf8')) as Past };
}

/** A room is known by its folder's path, so that counts too. */
function fingerprint(root: string): string {
  const files = MAKERS.flatMap((folder) =>
    readdirSync(path.join(ROOT, folder), { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => path.join(ROOT, folder, name)),
  );
  const texts = files.sort().map((file) => readFileSync(file, 'utf8'));
  return sha256(JSON.stringify([root, ...texts])).slice(0, 16);
}
