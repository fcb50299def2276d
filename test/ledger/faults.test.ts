import { chmodSync, copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { whenNotBusy } from '../../src/ledger/sqlite/files';
import { DIST, tempFolder } from '../support/sandbox';
import { entries, entry, textOfSize } from './support/entries';
import { allTimes, Site } from './support/site';
import { buildWriter, Writer } from './support/writer';

// Windows has neither `ulimit` nor modes on folders.
const isPosix = process.platform !== 'win32';

describe.runIf(isPosix)('with no room to write', () => {
  const BLOCKS = 200;

  test('an append fails whole, and the next that fits succeeds', async () => {
    const site = new Site();
    const writer = new Writer(buildWriter(), BLOCKS);
    await writer.open(site);
    await writer.order({ type: 'append', entries: [entry(1)] });
    const before = site.contents();

    const tooMany = await writer.order({ type: 'append', entries: entries(2, 1000) });
    expect(tooMany.error).toMatch(/Cannot write .*journal: .*limit on file size \(EFBIG\)/);
    const tooLarge = [entry(2), entry(3, { patch: textOfSize(1_000_000) })];
    expect((await writer.order({ type: 'append', entries: tooLarge })).error).toMatch(
      /patches.*EFBIG/,
    );
    expect(site.contents()).toEqual(before);
    expect(await writer.order({ type: 'count' })).toMatchObject({ count: 1 });

    expect(await writer.order({ type: 'append', entries: [entry(2)] })).toEqual({ warnings: [] });
    await writer.kill();
    expect(await allTimes(await site.open())).toEqual([1, 2]);
    expect(site.warnings).toEqual([]);
  });

  test('a checkpoint fails with a warning, and loses nothing', async () => {
    const site = new Site();
    await site.fill(entries(1, 1000));
    const writer = new Writer(buildWriter(), BLOCKS);
    await writer.open(site);
    await writer.order({ type: 'append', entries: [entry(1001)] });
    const before = site.contents();
    expect(await writer.order({ type: 'close' })).toEqual({
      warnings: [expect.stringMatching(/ledger\.sqlite: .*EFBIG.*safe in the journal/)],
    });
    expect(site.contents()).toEqual(before);
    expect(await allTimes(await site.open())).toHaveLength(1001);
  });

  test('sealing fails with one warning, leaves no file behind, and is done later', async () => {
    const site = new Site();
    await site.fill(entries(1, 1000));
    const writer = new Writer(buildWriter(), BLOCKS);
    await writer.open(site, 500);
    expect(await writer.order({ type: 'append', entries: [entry(1001)] })).toEqual({
      warnings: [expect.stringMatching(/volumes.*EFBIG.*safe in the journal/)],
    });
    expect(await writer.order({ type: 'append', entries: [entry(1002)] })).toEqual({
      warnings: [],
    });
    await writer.kill();
    expect(site.volumes('')).toEqual([]);

    await site.seal([entry(1003)]);
    expect(site.volumes()).toHaveLength(1);
    expect(await allTimes(await site.read())).toHaveLength(1003);
  });
});

test.runIf(isPosix)('a read-only home can be read, and says why it cannot be written', async () => {
  const site = new Site();
  await site.fill([entry(1)]);
  const dist = copyOfDist();
  // Root may write anywhere, so the writer becomes another user, who must be able to read all this.
  readdirSync(site.directory).forEach((name) => chmodSync(site.file(name), 0o444));
  [dist, path.dirname(site.directory)].forEach((folder) => chmodSync(folder, 0o755));
  chmodSync(site.directory, 0o555);
  onTestFinished(() => chmodSync(site.directory, 0o700));

  const writer = new Writer(buildWriter());
  await writer.order({ type: 'leaveRoot' });
  for (const directory of [site.directory, site.file('new')]) {
    const { error } = await writer.order({ type: 'open', directory, dist });
    expect(error).toContain(`Cannot write ${directory}`);
    expect(error).toMatch(/permission is denied.*QUIPU_HOME/);
  }
  await writer.order({ type: 'open', directory: site.directory, dist, readOnly: true });
  expect(await writer.order({ type: 'count' })).toEqual({ count: 1, warnings: [] });
});

test('on Windows a file that is busy is tried again, and any other fault is not', () => {
  const failing =
    (...codes: string[]) =>
    () => {
      const code = codes.shift();
      if (code) {
        throw Object.assign(new Error(code), { code });
      }
    };
  expect(() => whenNotBusy(failing('EPERM', 'EBUSY'), 'win32')).not.toThrow();
  expect(() => whenNotBusy(failing('EPERM', 'ENOSPC'), 'win32')).toThrow('ENOSPC');
  expect(() => whenNotBusy(failing('EPERM'), 'linux')).toThrow('EPERM');
});

describe('a worker', () => {
  test('that cannot start is named, and leaves the lease free', async () => {
    const site = new Site();
    await expect(site.open({ dist: tempFolder() })).rejects.toThrow(/ledger-worker\.js\) stopped/);
    expect(await allTimes(await site.open())).toEqual([]);
  });

  test('that dies fails every call with the cause, and loses nothing', async () => {
    const dist = copyOfDist();
    writeFileSync(
      path.join(dist, 'ledger-worker.js'),
      `const { parentPort } = require('node:worker_threads');
      const reply = parentPort.postMessage.bind(parentPort);
      let replies = 0;
      parentPort.postMessage = (message) => (++replies === 3 ? process.exit(7) : reply(message));
      require(${JSON.stringify(path.join(DIST, 'ledger-worker.js'))});`,
    );
    const site = new Site();
    const store = await site.open({ dist });
    await store.append([entry(1)]);
    const complaint = /worker .* stopped: it exited with code 7.*is safe in .*Reload/;
    await expect(store.check()).rejects.toThrow(complaint);
    await expect(store.append([entry(2)])).rejects.toThrow(complaint);
    await store.close();
    expect(await allTimes(await site.open())).toEqual([1]);
  });
});

function copyOfDist(): string {
  const dist = tempFolder();
  for (const name of ['ledger-worker.js', 'sql-wasm.wasm']) {
    copyFileSync(path.join(DIST, name), path.join(dist, name));
  }
  return dist;
}
