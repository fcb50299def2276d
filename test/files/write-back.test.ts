import { chmodSync, existsSync, linkSync, lstatSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lines, put, replace, Workshop } from '../support/files';

/** Bo has read the file, and then Ada has changed its first line. */
async function boIsStale(shop: Workshop, name: string) {
  await shop.open();
  await shop.bo.ask(`read ${name}`);
  await shop.ada.ask(replace(name, 'one', 'ONE'));
}

describe('a merge keeps', () => {
  test('the byte order mark and each line’s ending', async () => {
    const shop = new Workshop({ 'a.txt': '\ufeffone\r\ntwo\nthree\r\nfour\r\nfive' });
    await boIsStale(shop, 'a.txt');
    await shop.bo.ask(put('a.txt', 'one\ntwo\nthree\nFOUR\nfive'));

    expect(shop.read('a.txt')).toBe('\ufeffONE\r\ntwo\nthree\r\nFOUR\r\nfive');
  });

  test('bytes that are not UTF-8, although the agent’s tool destroyed them', async () => {
    const shop = new Workshop({ 'a.txt': Buffer.from('one\ncafé\nthree\n', 'latin1') });
    await boIsStale(shop, 'a.txt');
    await shop.bo.ask(put('a.txt', 'one\ncaf\ufffd\nthrée\n'));

    expect(shop.bytes('a.txt')).toEqual(Buffer.from('ONE\ncafé\nthrée\n', 'latin1'));
  });

  test('UTF-16', async () => {
    const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
    const shop = await new Workshop({ 'a.txt': utf16('one\r\ntwo\r\nthree\r\n') }).open();
    await shop.bo.ask('read a.txt');
    shop.write('a.txt', utf16('ONE\r\ntwo\r\nthree\r\n'));
    await shop.bo.ask(put('a.txt', 'one\ntwo\n三\n'));

    expect(shop.bytes('a.txt')).toEqual(utf16('ONE\r\ntwo\r\n三\r\n'));
  });

  test('the mode, a symbolic link and a hard link', async () => {
    const shop = new Workshop({ 'real.sh': lines('one two three') });
    chmodSync(shop.site.file('real.sh'), 0o751);
    symlinkSync('real.sh', shop.site.file('link.sh'));
    linkSync(shop.site.file('real.sh'), `${shop.site.root}/hard.sh`);
    await boIsStale(shop, 'link.sh');
    await shop.bo.ask(put('link.sh', lines('one two THREE')));

    expect(shop.read('real.sh')).toBe(lines('ONE two THREE'));
    expect(shop.read('../hard.sh')).toBe(lines('ONE two THREE'));
    expect(lstatSync(shop.site.file('link.sh')).isSymbolicLink()).toBe(true);
    expect(statSync(shop.site.file('real.sh')).mode & 0o777).toBe(0o751);
  });

  test('nothing back from an agent that only changes the line endings', async () => {
    const shop = await new Workshop({ 'a.txt': 'one\r\ntwo\r\n' }).open();
    await shop.ada.ask(put('a.txt', 'one\ntwo\n'));

    expect(shop.read('a.txt')).toBe('one\ntwo\n');
  });
});

describe('a file with two names, whose merge waits to be written in place,', () => {
  const MERGED = lines('ONE-AND-MORE two three four FIVE');

  /** A merge of git's holds the writing back, until the room has closed and the file is `left`. */
  async function reopenedOn(left: string): Promise<Workshop> {
    const shop = new Workshop({ 'a.txt': lines('one two three four five') });
    linkSync(shop.site.file('a.txt'), `${shop.site.root}/hard.txt`);
    shop.commit();
    await shop.open();
    await shop.bo.ask('read a.txt');
    await shop.ada.ask(replace('a.txt', 'one', 'ONE-AND-MORE'));
    shop.write('.git/MERGE_HEAD', shop.sh('git rev-parse HEAD'));
    await shop.bo.ask(put('a.txt', lines('one two three four FIVE')));
    expect(shop.read('a.txt')).toBe(lines('one two three four FIVE'));
    await shop.reopen(() => {
      rmSync(shop.site.file('.git/MERGE_HEAD'));
      shop.write('a.txt', left);
    });
    await shop.ada.ask('read a.txt');
    return shop;
  }

  test.each([
    ['within the old text', MERGED.slice(0, 10) + lines('one two three four FIVE').slice(10)],
    ['past its end', MERGED.slice(0, -3)],
  ])('is mended after a tear %s', async (_, torn) => {
    const shop = await reopenedOn(torn);

    expect(shop.read('../hard.txt')).toBe(MERGED);
    expect(shop.conflicts).toEqual([]);
    expect(shop.site.warnings).toEqual([expect.stringContaining('a.txt was left half written')]);
  });

  test('keeps what another program has changed', async () => {
    const shop = await reopenedOn(lines('one two THREE four FIVE'));

    expect(shop.read('../hard.txt')).toBe(lines('ONE-AND-MORE two THREE four FIVE'));
  });
});

describe('files that are not merged by line conflict as a whole', () => {
  const long = (first: string, last: string) => `${first}\n${'filler\n'.repeat(200_000)}${last}\n`;

  test.each([
    ['binary', '\0start', '\0ada', '\0bo'],
    ['very long', long('one', 'two'), long('ada', 'two'), long('one', 'bo')],
  ])('%s', async (_, start, adas, bos) => {
    const shop = await new Workshop({ file: start, '../ada': adas, '../bo': bos }).open();
    await shop.bo.ask('read file');
    await shop.ada.ask('run cp ../ada file');
    await shop.bo.ask('run cp ../bo file');

    const [{ id, path, drafts, canWrite }] = shop.conflicts;
    expect(canWrite).toBe(false);
    const hidden = drafts.find(({ isShown }) => !isShown);
    const [shown, taken] = hidden.writers[0].name === 'Ada' ? [bos, adas] : [adas, bos];
    expect(shop.read('file') === shown).toBe(true);
    const choice = { draft: hidden.letter };
    await shop.room.run({ type: 'resolveConflict', conflict: id, path, choice });
    expect(shop.read('file') === taken).toBe(true);
  });
});

test('a file that the owner has changed comes back when an agent deletes it unawares', async () => {
  const shop = await new Workshop({ 'a.txt': lines('one two') }).open();
  await shop.ada.ask('read a.txt');
  await shop.save('a.txt', lines('one mine'));
  await shop.ada.ask('run rm a.txt');

  expect(existsSync(shop.site.file('a.txt'))).toBe(true);
  expect(shop.read('a.txt')).toBe(lines('one mine'));
  expect(await shop.notes()).toMatchObject([{ outcome: 'overridden', yours: '(no file)\n' }]);
});

test('the owner is warned once when an edit gives a Windows-1252 file a line in UTF-8', async () => {
  const shop = await new Workshop({ 'a.txt': Buffer.from('café\none\ntwo\n', 'latin1') }).open();
  const warnings = () => shop.site.warnings.filter((text) => text.includes('two encodings'));
  await shop.ada.ask(put('a.txt', 'caf\ufffd\nthé\ntwo\n'));
  expect(warnings()).toEqual([]);

  await shop.ada.ask(put('a.txt', 'caf\ufffd\nth\ufffd\na → b\n'));
  await shop.ada.ask('run echo more >> a.txt');

  expect(warnings()).toEqual([expect.stringMatching(/^a\.txt .* line 3 /)]);
  expect(shop.bytes('a.txt')).toEqual(
    Buffer.concat([Buffer.from('café\nthé\n', 'latin1'), Buffer.from('a → b\nmore\n')]),
  );
});
