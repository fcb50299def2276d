import { createHash } from 'node:crypto';
import { exportChunks } from '../../src/room/data/export';
import type { PostgresServer } from '../../test/support/postgres/server';
import type { Figure } from '../report';
import { Member } from './member';

const WRITERS = 20;
const RECORDS_EACH = 50;

/** Each has its own home, ledger and connections. It throws unless all end with the same export. */
export async function* measureWriters(server: PostgresServer): AsyncGenerator<Figure> {
  const database = await server.newDatabase();
  const names = Array.from({ length: WRITERS }, (_, index) => `Writer ${index + 1}`);
  const members = await Promise.all(names.map((name) => Member.open(name, database.url)));
  const syncAll = async (): Promise<void> => {
    await Promise.all(members.map((member) => member.sync()));
    await Promise.all(members.map((member) => member.sync()));
  };
  try {
    // They all share at once, so any of them may be the founder.
    await syncAll();
    const founder = members.find(({ ledger }) => ledger.members.roster?.founder === ledger.home);
    for (const member of members) {
      await founder?.admit(member);
    }
    await syncAll();
    const before = (await founder?.ledger.store.count()) ?? NaN;

    const start = performance.now();
    await Promise.all(members.map(write));
    await syncAll();
    const samples = [performance.now() - start];

    const added = ((await founder?.ledger.store.count()) ?? NaN) - before;
    const digests = new Set(await Promise.all(members.map(digestOf)));
    if (digests.size !== 1 || added !== WRITERS * RECORDS_EACH) {
      throw new Error(
        `They ended with ${digests.size} different ledgers, and ${added} new records.`,
      );
    }
    yield {
      name: `${WRITERS} write ${RECORDS_EACH} records each, until all have the same`,
      samples,
    };
  } finally {
    await Promise.all(members.map((member) => member.close()));
  }
}

async function write(member: Member, index: number): Promise<void> {
  for (let record = 0; record < RECORDS_EACH; record++) {
    await member.say(`${index}-${record}`).saved;
  }
}

async function digestOf({ ledger }: Member): Promise<string> {
  const hash = createHash('sha256');
  for await (const { text } of exportChunks(ledger.store)) {
    hash.update(text);
  }
  return hash.digest('hex');
}
