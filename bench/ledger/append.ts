import { closeSync, fdatasyncSync, mkdirSync, openSync, writeSync } from 'node:fs';
import path from 'node:path';
import type { Ledger } from '../../src/ledger/ledger';
import type { Hash } from '../../src/ledger/record';
import { OWNER } from '../../src/room/authors';
import { openLedger } from '../../src/room/open-room';
import { Project } from '../project';
import { median, type Figure } from '../report';
import { writeHistory } from '../timeline/history';

/** Enough for a sealed volume, which every append has to rule out. */
const RECORDS = 100_000;
const APPENDS_PER_RUN = 200;
/** About the length of the journal's line for such a record. */
const LINE = Buffer.alloc(700, 'x');

/** Takes turns with the bare write, so that both meet the same disk. */
export async function* measureAppend(runs: number): AsyncGenerator<Figure> {
  const project = new Project();
  const { folder, home } = project.options;
  try {
    mkdirSync(folder);
    await writeHistory(folder, home, RECORDS);
    const ledger = await openLedger(project.options);
    const descriptor = openSync(path.join(home, 'bare'), 'a');
    const bare: number[] = [];
    const durable: number[] = [];
    let causes: Hash[] = [];
    for (let count = 0; count < runs * APPENDS_PER_RUN; count++) {
      bare.push(await microseconds(() => writeBare(descriptor)));
      durable.push(
        await microseconds(async () => (causes = [await append(ledger, count, causes)])),
      );
    }
    closeSync(descriptor);
    await ledger.close();
    yield { name: 'A bare write and fdatasync', samples: bare, unit: 'µs' };
    yield { name: 'A durable append', samples: durable, unit: 'µs', limit: 2 * median(bare) };
  } finally {
    project.remove();
  }
}

function writeBare(descriptor: number): void {
  writeSync(descriptor, LINE);
  fdatasyncSync(descriptor);
}

function append(ledger: Ledger, number: number, causes: Hash[]): Promise<Hash> {
  return ledger.commit({
    author: OWNER,
    channel: 'talk0',
    artifact: `turn:appended${number}`,
    verb: 'channel.message',
    patch: { text: `Please look at ticket ${number}.` },
    causes,
  });
}

async function microseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) * 1000;
}
