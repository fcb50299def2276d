import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { hashContent, hashPatch } from '../../src/ledger/hash';
import { entries, entry } from '../ledger/support/entries';
import { flipByte, Site as StoreSite } from '../ledger/support/site';
import { Shell } from './shell';

async function afterOneTurn(): Promise<Shell> {
  const shell = new Shell();
  await shell.quipu('ask', '--yes', 'stream 3\nwrite a.txt hello');
  return shell;
}

describe('timeline', () => {
  test('tells the story, with each reply in one piece', async () => {
    const { code, stdout } = await (await afterOneTurn()).quipu('timeline');
    const lines = stdout.trimEnd().split('\n').slice(1);
    expect(code).toBe(0);
    expect(lines.map((line) => line.replace(/^[0-9a-f]{10} {2}[\d:]{8}/, '').trim())).toEqual([
      'Owner     > stream 3',
      '> write a.txt hello',
      'scripted  > word1 word2 word3',
      'scripted  calls Edit(a.txt)',
      'Owner     allows Edit(a.txt) on the command line',
      'scripted  reports that Edit(a.txt) completed',
      'scripted  writes a.txt (1 line)',
      'scripted  ends its turn',
    ]);
  });

  test('as JSON has whole records, whose hashes can be checked', async () => {
    const records = await (await afterOneTurn()).timeline();
    expect(records.length).toBeGreaterThan(10);
    for (const record of records) {
      expect(hashContent({ ...record, patch_hash: hashPatch(record.patch) })).toBe(record.hash);
    }
  });

  test('shows that there is a record which it does not understand', async () => {
    const shell = new Shell();
    await new StoreSite(shell.ledgerFolder).fill([entry(1, { verb: 'knot.untied' })]);
    expect((await shell.quipu('timeline')).stdout).toContain('(knot.untied: not understood');
  });

  test('ends quietly when its reader has had enough', async () => {
    const shell = new Shell();
    await new StoreSite(shell.ledgerFolder).fill(entries(1, 3000));
    const run = shell.start('timeline', '--json');
    run.child.stdout.once('data', () => run.child.stdout.destroy());
    expect(await run.ended).toMatchObject({ code: 0, stderr: '' });
  });
});

describe('why', () => {
  test('leads from a result back to the message, given the start of a hash', async () => {
    const shell = await afterOneTurn();
    const result = (await shell.timeline()).find(({ verb }) => verb === 'tool.executed');
    const { code, stdout } = await shell.quipu('why', `${result?.hash.slice(0, 9).toUpperCase()}`);
    expect(code).toBe(0);
    expect(stdout.match(/(?<=\d {2})[a-z]+\.[a-z]+/g)).toEqual([
      ...['tool.executed', 'tool.approved', 'tool.asked', 'tool.classified', 'tool.requested'],
      ...['turn.prompted', 'channel.message'],
    ]);
    expect(stdout).toContain('> stream 3');
  });

  test('refuses a hash that is unknown or ambiguous, and names a missing cause', async () => {
    const shell = new Shell();
    const orphan = entry(200, { verb: 'turn.prompted', caused_by: [entry(0).hash] });
    await new StoreSite(shell.ledgerFolder).fill([...entries(1, 100), orphan]);
    for (const [hash, complaint] of [
      ['0'.repeat(20), 'No record of'],
      ['a', 'Several hashes start with a'],
      [orphan.hash, `lacks ${entry(0).hash}`],
    ]) {
      const stderr = expect.stringContaining(complaint);
      expect(await shell.quipu('why', hash)).toMatchObject({ code: 1, stderr });
    }
  });
});

describe('verify', () => {
  test('names a damaged database once, until the next turn has rebuilt it', async () => {
    const shell = await afterOneTurn();
    const database = path.join(shell.ledgerFolder, 'ledger.sqlite');
    flipByte(database, 'hello');
    expect(await shell.quipu('verify')).toEqual({
      code: 1,
      stdout: expect.stringContaining(`${database} is damaged`),
      stderr: expect.stringMatching(/^quipu: Found 1 fault in \d+ records/),
    });
    expect((await shell.quipu('ask', 'hi')).stderr).toContain('is kept as');
    expect((await shell.quipu('verify')).code).toBe(0);
  });

  test('fails with the way on when no copy of the database is left', async () => {
    const shell = await afterOneTurn();
    for (const name of ['ledger.sqlite', 'spare.sqlite']) {
      writeFileSync(path.join(shell.ledgerFolder, name), 'rubble');
    }
    const stderr = expect.stringMatching(/cannot be opened.*backup/);
    expect(await shell.quipu('verify')).toEqual({ code: 1, stdout: '', stderr });
  });
});

test('all three read a room that another process holds', async () => {
  const shell = new Shell();
  const { position } = await (await shell.chat()).ask('say Hello');
  expect((await shell.quipu('timeline')).stdout).toContain('> Hello');
  expect((await shell.quipu('why', position.hash)).stdout).toContain('> say Hello');
  expect(await shell.quipu('verify')).toMatchObject({ code: 0, stderr: '' });
});

test('a folder without a room reads as empty, and stays without one', async () => {
  const shell = new Shell();
  expect(await shell.quipu('timeline', '--json')).toMatchObject({ code: 0, stdout: '' });
  expect((await shell.quipu('verify')).stdout).toContain('Verified 0 records');
  expect(readdirSync(shell.home)).toEqual(['settings.json']);
});
