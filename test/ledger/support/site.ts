import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { Identity } from '../../../src/ledger/identity';
import { Ledger } from '../../../src/ledger/ledger';
import type { Entry } from '../../../src/ledger/record';
import { openSqliteStore, type SqliteStoreOptions } from '../../../src/ledger/sqlite/sqlite-store';
import type { Store } from '../../../src/ledger/store';
import { DIST, tempFolder } from '../../support/sandbox';
import { timesOf } from './entries';

/** The folder of one store, for a test to open, look into and damage. */
export class Site {
  readonly warnings: string[] = [];

  constructor(readonly directory = path.join(tempFolder(), 'ledger')) {}

  /** The store is closed after the test. */
  async open(options: Partial<SqliteStoreOptions> = {}): Promise<Store> {
    const ignore = (): void => undefined;
    const log = { info: ignore, trace: ignore, warn: (text: string) => this.warnings.push(text) };
    const store = await openSqliteStore({ directory: this.directory, dist: DIST, log, ...options });
    onTestFinished(() => store.close());
    return store;
  }

  read(): Promise<Store> {
    return this.open({ readOnly: true });
  }

  async openLedger(home = tempFolder()): Promise<Ledger> {
    return new Ledger(await this.open(), await Identity.load(home));
  }

  /** Appends the entries and closes, which puts them in the database. */
  async fill(entries: Entry[]): Promise<void> {
    const store = await this.open();
    await store.append(entries);
    await store.close();
  }

  /** Makes a volume of each batch. */
  async seal(...batches: Entry[][]): Promise<void> {
    const store = await this.open({ recordsPerVolume: 1 });
    for (const batch of batches) {
      await store.append(batch);
    }
    await store.close();
  }

  /** The files of the volumes, oldest first. */
  volumes(ending = '.sqlite'): string[] {
    const folder = this.file('volumes');
    const names = existsSync(folder) ? readdirSync(folder).sort() : [];
    return names.filter((name) => name.endsWith(ending)).map((name) => path.join(folder, name));
  }

  /** A copy of the files as they are now, which is what a crash would leave. */
  copy(): Site {
    const copy = new Site();
    cpSync(this.directory, copy.directory, {
      recursive: true,
      filter: (file) => path.basename(file) !== 'lease',
    });
    return copy;
  }

  file(name: string): string {
    return path.join(this.directory, name);
  }

  patchFile({ patch_hash }: Entry): string {
    return this.file(path.join('patches', patch_hash.slice(0, 2), `${patch_hash}.json`));
  }

  /** Every file but the lease's, by relative path, in base64. */
  contents(): Record<string, string> {
    const names = readdirSync(this.directory, { recursive: true, encoding: 'utf8' }).filter(
      (name) => !name.startsWith('lease') && statSync(this.file(name)).isFile(),
    );
    return Object.fromEntries(names.map((name) => [name, readFileSync(this.file(name), 'base64')]));
  }

  /** The content of each file whose name contains `part`. */
  kept(part: string): Buffer[] {
    const names = Object.keys(this.contents()).filter((name) => name.includes(part));
    return names.map((name) => readFileSync(this.file(name)));
  }
}

export async function allTimes(store: Store): Promise<number[]> {
  return timesOf(await store.query({ limit: 100_000 }));
}

/** Flips one bit, in the first byte of `where` if that is a text. */
export function flipByte(file: string, where: number | string): void {
  const bytes = readFileSync(file);
  const offset = typeof where === 'number' ? where : bytes.indexOf(where);
  bytes.writeUInt8(bytes.readUInt8(offset) ^ 1, offset);
  writeFileSync(file, bytes);
}
