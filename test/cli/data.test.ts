import { readdirSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { entriesIn, fileWith, jsonLines, Signer } from '../data/support';
import { viewOf } from '../support/room';
import { tempFolder } from '../support/sandbox';
import { Shell } from './shell';

async function usedShell(): Promise<Shell> {
  const shell = new Shell();
  await shell.quipu('ask', '--yes', 'say hello \u009b there\nwrite notes.txt hi');
  return shell;
}

describe('export and import', () => {
  test('move a room’s story to another home, once', async () => {
    const source = await usedShell();
    const exported = await source.quipu('export');
    const count = entriesIn(exported.stdout).length;
    expect(exported).toMatchObject({ code: 0, stderr: '' });
    expect(count).toBe((await source.timeline()).length);
    const shell = new Shell();
    writeFileSync(shell.file('backup.jsonl'), exported.stdout);

    expect(await shell.quipu('import', 'backup.jsonl')).toEqual({
      code: 0,
      stdout: `Imported ${count} new records.\n`,
      stderr: '',
    });
    const again = fileWith((await source.quipu('timeline', '--json')).stdout);
    expect((await shell.quipu('import', again)).stdout).toBe(
      `Imported 0 new records; the ledger had ${count} already.\n`,
    );
    const story = (await shell.quipu('timeline')).stdout;
    expect(story).toMatch(/Owner +> say hello/);
    expect(story).toContain(`imports ${count} records from backup.jsonl`);
    expect((await shell.quipu('export')).stdout.startsWith(exported.stdout)).toBe(true);
    expect(await shell.quipu('verify')).toMatchObject({ code: 0 });
    expect(readdirSync(shell.folder)).toEqual(['backup.jsonl']);
  });

  test('work through a pipe while a window holds the room, which shows the records', async () => {
    const { stdout: text } = await (await usedShell()).quipu('export');
    const shell = new Shell();
    const window = await shell.join();
    shell.variables.TMPDIR = tempFolder();

    const run = shell.start('import', '-');
    run.child.stdin.end(text);

    expect(await run.ended).toMatchObject({ code: 0, stderr: '' });
    expect(viewOf(window).formerAgents).toMatchObject([{ isImported: true }]);
    expect((await shell.quipu('export')).stdout).toContain(text);
    expect(readdirSync(shell.variables.TMPDIR)).toEqual([]);
  });

  test('refuse a bad line, a missing file, a folder and an agent', async () => {
    const shell = new Shell();
    const refusal = (text: string) => ({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(text),
    });
    expect(await shell.quipu('import', 'nope')).toEqual(refusal('nope: there is no such file'));
    expect(await shell.quipu('import', '.')).toEqual(refusal('is a folder'));
    expect(readdirSync(shell.home)).toEqual(['settings.json']);

    const good = jsonLines((await Signer.of()).chain(2));
    expect(await shell.quipu('import', fileWith(`${good}oops\n`))).toEqual(
      refusal('quipu: Line 3 is not JSON'),
    );
    shell.variables.QUIPU_AGENT = 'ada';
    expect(await shell.quipu('import', fileWith(good))).toEqual(
      refusal('may not act as the owner'),
    );
    expect(await shell.timeline()).toEqual([]);
  });

  test('survive a kill: the ledger verifies, and a rerun completes it', async () => {
    const shell = new Shell();
    const entries = (await Signer.of()).chain(4000);
    const file = fileWith(jsonLines(entries.toReversed()));
    const holder = shell.start('serve');
    await holder.shows('Serving');
    const watcher = await shell.join('command');
    watcher.watchNews((news) => {
      if (news.type === 'importing' && news.stage === 'adding') {
        holder.child.kill('SIGKILL');
      }
    });

    await shell.quipu('import', file);
    await holder.ended;

    expect(await shell.quipu('verify')).toMatchObject({ code: 0 });
    expect(await shell.quipu('import', file)).toMatchObject({ code: 0 });
    expect((await shell.quipu('export')).stdout.startsWith(jsonLines(entries))).toBe(true);
  });
});

test('"ledger" says where the ledger is and how large, and makes none', async () => {
  const unused = new Shell();
  expect((await unused.quipu('ledger')).stdout).toContain('Records  0\nSize     0 bytes\n');
  expect(readdirSync(unused.home)).toEqual(['settings.json']);

  const shell = await usedShell();
  const facts = JSON.parse((await shell.quipu('ledger', '--json')).stdout);
  const records = (await shell.timeline()).length;
  expect(facts).toMatchObject({ room: shell.folder, path: shell.ledgerFolder, records });
  expect((await shell.quipu('ledger')).stdout).toContain(`${(facts.bytes / 1000).toFixed(1)} kB`);
  expect(facts.bytes).toBeGreaterThan(10_000);
});
