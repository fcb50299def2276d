import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, type TestContext } from 'vitest';
import { put } from '../../support/files';
import { linesOf } from '../support/listing';
import { randomFor, SEED, sized } from '../support/size';
import { SmallDisk } from './small-disk';
import { expectClearError, lacking, User } from './user';

const FULL = /the disk is full|no space left on device/;
const LEVELS = sized(2, 60);
/** More than the turn below needs. */
const MOST_FREE_BLOCKS = 14;

async function withSmallHome(context: TestContext) {
  const user = new User();
  const disk = await SmallDisk.over(user.home, context);
  writeFileSync(disk.file('settings.json'), readFileSync(user.settingsFile));
  user.wrapper = disk.wrapper(user.folder);
  return { user, disk };
}

async function exported(user: User): Promise<string[]> {
  const { code, stdout } = await user.quipu('export');
  expect(code).toBe(0);
  return stdout.split('\n').filter(Boolean);
}

describe('when the disk of the home', () => {
  test(`fills up during a turn, at ${LEVELS} levels, nothing is lost (seed ${SEED})`, async (context) => {
    const { user, disk } = await withSmallHome(context);
    const random = randomFor('full disk');
    disk.fill({ freeBlocks: 0 });
    expectClearError(await user.ask('say Never.'), FULL);
    disk.free();
    await user.ask('say Hello.');
    let records = await exported(user);

    for (let level = 0; level < LEVELS; level++) {
      const freeBlocks = level === 0 ? 0 : Math.floor(random() * MOST_FREE_BLOCKS);
      const command = `echo ${level}x>> runs.log`;
      disk.fill({ freeBlocks });
      const outcome = await user.goOn(`run ${command}`, put(`${level}.txt`, 'x\n'.repeat(1500)));
      if (outcome.code !== 0 || freeBlocks === 0) {
        expectClearError(outcome, FULL);
      }
      const later = await exported(user);
      expect(lacking(records, later)).toEqual([]);
      const isApproved = lacking(later, records).join().includes('"tool.approved"');
      expect(linesOf(user.file('runs.log')).includes(`${level}x`) && !isApproved).toBe(false);
      records = later;

      disk.free();
      expect(await user.goOn('say Again.')).toMatchObject({ code: 0, stdout: 'Again.\n' });
    }
    const runs = linesOf(user.file('runs.log'));
    expect(runs).toEqual([...new Set(runs)]);
    await user.expectSound();
  });

  test('is full for a while, "quipu serve" ends the turn, says so and then goes on', async (context) => {
    const { user, disk } = await withSmallHome(context);
    const server = await user.serve();
    const go = path.join(user.root, 'go');
    const steps = ['say Waiting.', `until ${go}`, 'many 200', 'run echo ran>> runs.log'];
    const run = user.start('ask', '--yes', steps.join('\n'));
    await run.shows('Waiting.');

    disk.fill({ freeBlocks: 0 });
    writeFileSync(go, '');
    expectClearError(await run.ended, FULL);
    await server.shows('the disk is full');
    disk.free();

    expect(await user.goOn('say After.')).toMatchObject({ code: 0, stdout: 'After.\n' });
    expect(linesOf(user.file('runs.log'))).toEqual([]);
    await user.expectSound();
  });

  test('has no room for a message, "quipu serve" refuses it and later takes the next', async (context) => {
    const { user, disk } = await withSmallHome(context);
    await user.serve();
    await user.ask('say Before.');

    disk.fill({ freeBlocks: 0 });
    // Too long for what is left of the journal's last block.
    expectClearError(await user.goOn('run echo ran>> runs.log', `say ${'a'.repeat(9000)}`), FULL);
    disk.free();

    expect(await user.goOn('say After.')).toMatchObject({ code: 0, stdout: 'After.\n' });
    expect(linesOf(user.file('runs.log'))).toEqual([]);
    await user.expectSound();
  });
});

test('a merge that does not fit on the disk of the folder is written once it does', async (context) => {
  const user = new User();
  const disk = await SmallDisk.over(user.folder, context);
  user.wrapper = disk.wrapper(user.folder);
  writeFileSync(disk.file('a.txt'), 'one\ntwo\nthree\n');
  await user.ask('read a.txt');
  writeFileSync(disk.file('a.txt'), 'ONE\ntwo\nthree\n');

  disk.fill({ freeBlocks: 0 });
  const { stderr } = await user.goOn(put('a.txt', 'one\ntwo\nTHREE\n'));
  expect(stderr).toMatch(/Cannot write the merged a\.txt; it is in the ledger\. .*no space left/);
  expect(readFileSync(disk.file('a.txt'), 'utf8')).toBe('one\ntwo\nTHREE\n');
  expect(readdirSync(disk.file('.'))).toEqual(['a.txt', 'ballast']);

  user.wrapper.push('sh', '-c', 'exec "$@" > export.jsonl', 'sh');
  expectClearError(await user.quipu('export'), FULL);
  user.wrapper = disk.wrapper(user.folder);

  disk.free();
  await user.goOn('read a.txt');
  expect(readFileSync(disk.file('a.txt'), 'utf8')).toBe('ONE\ntwo\nTHREE\n');
});
