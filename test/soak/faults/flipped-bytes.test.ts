import { cpSync, lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { groupBy } from '../../../src/common/group-by';
import { RECORDS_PER_PASSAGE } from '../../../src/ledger/sqlite/words/chapters';
import { openRoom } from '../../../src/room/open-room';
import { put, replace } from '../../support/files';
import { viewOf } from '../../support/room';
import { filesBelow } from '../support/listing';
import { sealAll } from '../support/seal';
import { randomFor, SEED, sized } from '../support/size';
import { expectClearError, lacking, User } from './user';

const FLIPS = sized(1, 20);
const TEXT = `first\n${'a line that makes the patch large\n'.repeat(200)}`;

/**
 * What a flip may cost. `nothing`: no record, and the room goes on. `named`: the same, and `verify`
 * names the file. `content`: the file is the only copy, so it is named and has to be restored.
 */
type Cost = 'nothing' | 'named' | 'content';

/** A file that matches none of these is a kind of its own, and may cost nothing. */
const KINDS: Record<string, [RegExp, Cost]> = {
  key: [/^key\.pem$/, 'nothing'],
  journal: [/\/journal$/, 'content'],
  database: [/\/ledger\.sqlite$/, 'named'],
  spare: [/\/spare\.sqlite$/, 'named'],
  volume: [/\/volumes\/.*\.sqlite$/, 'named'],
  'spare volume': [/\/volumes\/.*\.spare$/, 'named'],
  patch: [/\/patches\//, 'content'],
  'cache of folds': [/\/folds$/, 'nothing'],
  'index of words': [/\/words\//, 'nothing'],
  lease: [/\/lease$/, 'nothing'],
  'pid of the lease': [/\/lease\.pid$/, 'nothing'],
  endpoint: [/\/endpoint\.json$/, 'nothing'],
  'note of a process': [/\/processes\//, 'nothing'],
};

test(
  `a flipped byte in each kind of file is got round or named, ${FLIPS} of each (seed ${SEED})`,
  { timeout: FLIPS * 600_000 },
  async () => {
    const user = await afterACrash();
    const backup = path.join(user.root, 'backup');
    copy(user.home, backup);
    const entries = await user.entries();
    const random = randomFor('flips');
    const below = (limit: number) => Math.floor(random() * limit);
    const stored = filesBelow(backup).filter((name) => name !== 'settings.json');
    const byKind = groupBy(stored, kindOf);
    expect([...byKind.keys()]).toEqual(expect.arrayContaining(Object.keys(KINDS)));
    console.log('Kinds of file:', [...byKind.keys()].join(', '));

    for (const [kind, names] of byKind) {
      for (let count = 0; count < FLIPS; count++) {
        copy(backup, user.home);
        user.write('a.txt', TEXT);
        const name = names[below(names.length)];
        const file = path.join(user.home, name);
        const bytes = readFileSync(file);
        const damaged = bytes.length > 0 ? bytes : Buffer.alloc(1);
        // A journal's last newline is no loss and is not named. every-byte.test.ts has that case.
        const offset = below(damaged.length - Number(kind === 'journal'));
        damaged[offset] ^= 1 + below(255);
        writeFileSync(file, damaged);

        const restore = () => cpSync(path.join(backup, name), file);
        await expectCost(user, KINDS[kind]?.[1] ?? 'nothing', { file, entries, restore }).catch(
          (error: Error) => {
            error.message = `Byte ${offset} of ${name}: ${error.message}`;
            throw error;
          },
        );
      }
    }
  },
);

async function expectCost(user: User, cost: Cost, { file, entries, restore }): Promise<void> {
  if (cost !== 'nothing') {
    const verdict = await user.quipu('verify');
    expectClearError(verdict, /fault|format/);
    expect(verdict.stdout + verdict.stderr).toContain(file);
  }
  if (cost === 'content') {
    expect((await user.quipu('export')).stderr).toContain(file);
    restore();
  }
  if (path.basename(file) === 'folds') {
    expect(await openWithCache(user)).toHaveLength(1);
  }
  if (path.basename(path.dirname(file)) === 'words') {
    expect(await search(user, 'quince')).not.toEqual([]);
  }
  const outcome = await user.goOn(replace('a.txt', 'first', 'FIRST'), 'say Done.');
  expect(outcome).toMatchObject({ code: 0, stdout: 'Done.\n' });
  // Under another key, the session would not be this home's.
  expect(user.prompts.at(-1).sessionId).toBe(user.prompts[0].sessionId);
  expect(user.read('a.txt')).toBe(TEXT.replace('first', 'FIRST'));
  expect(lacking(entries, await user.entries())).toEqual([]);
}

/** Its records are in a volume, in the database and in the journal, and enough to be indexed. */
async function afterACrash(): Promise<User> {
  const user = new User();
  user.write('b.bin', Buffer.alloc(5000));
  const filling = ['think Quince.', `many ${RECORDS_PER_PASSAGE}`];
  await user.ask(...filling, put('a.txt', TEXT), 'read b.bin', 'run echo more>> b.bin');
  await sealAll(user);
  await openWithCache(user);
  await user.goOn('say In the database.');
  const server = await user.serve();
  await user.goOn('say In the journal.');
  server.child.kill('SIGKILL');
  await server.ended;
  return user;
}

/** A room this small goes without the cache unless it is told otherwise. Answers with its agents. */
async function openWithCache({ options }: User) {
  const room = await openRoom({ ...options, cachesFrom: 1 });
  const { agents } = viewOf(room);
  await room.close();
  return agents;
}

async function search({ options }: User, text: string) {
  const room = await openRoom(options);
  const filter = { text };
  const { items } = await room.run({ type: 'timelinePage', direction: 'newer', filter, limit: 1 });
  await room.close();
  return items;
}

function kindOf(name: string): string {
  const inRoom = name.replace(/^rooms\/[^/]+\//, '');
  return Object.keys(KINDS).find((kind) => KINDS[kind][0].test(name)) ?? inRoom;
}

function copy(from: string, to: string): void {
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true, filter: (file) => !lstatSync(file).isSocket() });
}
