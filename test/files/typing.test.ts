import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lines, put, replace, Workshop } from '../support/files';

const FILE = 'notes.txt';
const BASE = lines('one two three four five');

type Text = string | Buffer;

async function openShop(contents: Text = BASE) {
  const shop = await new Workshop({ [FILE]: contents }).open();
  await shop.ada.ask(`read ${FILE}`);
  return shop;
}

function bufferOf(shop: Workshop, base: Text, typed: Text, name = FILE) {
  const [from, to] = [base, typed].map((text) => Buffer.from(text).toString('base64'));
  return { file: shop.site.file(name), base: from, typed: to };
}

/** Answers with what the editor should hold, if it has missed anything. */
async function type(shop: Workshop, base: Text, typed: Text, name = FILE) {
  const buffer = bufferOf(shop, base, typed, name);
  const { merged } = await shop.room.run({ type: 'mergeTyping', ...buffer });
  return merged && Buffer.from(merged, 'base64').toString();
}

async function sources(shop: Workshop) {
  return (await shop.edits(FILE)).map(({ patch }) => patch.source);
}

describe('unsaved typing', () => {
  test('is not merged into the file of another branch, even if an agent edits that', async () => {
    const shop = new Workshop({ [FILE]: BASE });
    shop.commit();
    shop.sh(`git checkout -qb other && echo six >> ${FILE} && git commit -qam Other`);
    shop.sh('git checkout -q main');
    await shop.open();
    await shop.ada.ask(`read ${FILE}`, 'run git checkout -q other', replace(FILE, 'one', 'ONE'));

    expect(await type(shop, BASE, lines('one two typed four five'))).toBeUndefined();
    expect(shop.read(FILE)).toBe(lines('ONE two three four five six'));
  });

  test('stays out of the ledger and off the disk while nobody else edits', async () => {
    const shop = await openShop();

    expect(await type(shop, BASE, lines('one typed'))).toBeUndefined();
    expect(shop.read(FILE)).toBe(BASE);
    expect(await sources(shop)).toEqual([]);
  });

  test('is not doubled when the editor could not take the merge, and sends more', async () => {
    const shop = await openShop();
    const sent = lines('one two three ty four five');
    await shop.ada.ask(replace(FILE, 'one', 'ONE'));
    await type(shop, BASE, sent);
    await shop.ada.ask(replace(FILE, 'five', 'FIVE'));
    const merged = await type(shop, sent, lines('one two three typed four five'));

    expect(merged).toBe(lines('ONE two three typed four FIVE'));
    expect(shop.read(FILE)).toBe(merged);
    expect(await type(shop, merged, merged)).toBeUndefined();
    expect(await shop.notes()).toEqual([]);
  });

  test('overrides an agent once, however long it goes on in that line', async () => {
    const shop = await openShop();
    await shop.ada.ask(replace(FILE, 'two', 'ada'));
    const merged = await type(shop, BASE, lines('one m three four five'));
    await shop.save(FILE, lines('one mi three four five'), merged);
    await shop.save(FILE, lines('one mine three four five'));

    expect(shop.read(FILE)).toBe(lines('one mine three four five'));
    expect(await shop.notes()).toMatchObject([{ outcome: 'overridden', yours: 'ada\n' }]);
  });

  test('is left to the editor when only an outside edit came between', async () => {
    const shop = await openShop();
    shop.write(FILE, lines('other two three four five'));

    expect(await type(shop, BASE, lines('one two three four typed'))).toBeUndefined();
    expect(shop.read(FILE)).toBe(lines('other two three four five'));
  });

  test('is left to the editor when it began from a text that the ledger never had', async () => {
    const shop = await openShop();
    await shop.ada.ask(replace(FILE, 'one', 'ONE'));

    expect(await type(shop, lines('one two three'), lines('one typed three'))).toBeUndefined();
    expect(shop.read(FILE)).toBe(lines('ONE two three four five'));
  });

  test('keeps an outside edit that came before the first of any agent', async () => {
    const shop = await new Workshop({ [FILE]: BASE }).open();
    const typed = lines('one two typed four five');
    await type(shop, BASE, typed);
    shop.write(FILE, lines('one two three four other'));
    await shop.ada.ask(replace(FILE, 'one', 'ONE'));

    expect(await type(shop, BASE, typed)).toBe(lines('ONE two typed four other'));
  });

  test('brings back a file that an agent has deleted', async () => {
    const shop = await openShop();
    await shop.ada.ask(`run rm ${FILE}`);
    const typed = lines('one typed three four five');

    expect(await type(shop, BASE, typed)).toBe(typed);
    expect(shop.read(FILE)).toBe(typed);
    expect(await shop.notes()).toMatchObject([{ outcome: 'overridden', yours: '(no file)\n' }]);
  });

  test('does not bring back one that was deleted from outside', async () => {
    const shop = await openShop();
    rmSync(shop.site.file(FILE));

    expect(await type(shop, BASE, lines('typed'))).toBeUndefined();
    expect(existsSync(shop.site.file(FILE))).toBe(false);
  });

  test('reaches its file through a link', async () => {
    const shop = await openShop();
    symlinkSync(FILE, shop.site.file('link.txt'));
    await shop.ada.ask(replace(FILE, 'one', 'ONE'));
    await type(shop, BASE, lines('one two three four typed'), 'link.txt');

    expect(shop.read(FILE)).toBe(lines('ONE two three four typed'));
  });

  test('in a denied file is never stored', async () => {
    const shop = new Workshop({ [FILE]: BASE });
    shop.site.settings['quipu.permissions'] = { deny: [`Read(${FILE})`] };
    await shop.open();
    await shop.save(FILE, lines('secret'));

    expect(await type(shop, BASE, lines('secret'))).toBeUndefined();
    expect(JSON.stringify(await shop.site.records())).not.toContain('secret');
  });
});

describe('what an editor does to a text by itself', () => {
  const MIXED = 'one\r\ntwo\nthree\r\nfour\r\n';
  const SHOWN = 'one\r\ntwo\r\nthree\r\nfour\r\n';

  test('one ending for all lines is no edit', async () => {
    const shop = await openShop(MIXED);
    await shop.ada.ask(replace(FILE, 'two', 'TWO'));

    expect(await type(shop, SHOWN, SHOWN)).toBe('one\r\nTWO\nthree\r\nfour\r\n');
    expect(await sources(shop)).toEqual(['tool']);
  });

  test('nor does it spread from a line that was typed in', async () => {
    const shop = await openShop(MIXED);
    await shop.ada.ask(replace(FILE, 'one', 'ONE'));
    await type(shop, SHOWN, SHOWN.replace('four', 'typed'));

    expect(shop.read(FILE)).toBe('ONE\r\ntwo\nthree\r\ntyped\r\n');
  });

  test('bytes that it cannot read stay, and what was typed comes back as typed', async () => {
    const shop = await openShop(Buffer.from(lines('café two three'), 'latin1'));
    const shown = shop.read(FILE);
    await shop.ada.ask(replace(FILE, 'two', 'TWO'));

    expect(await type(shop, shown, shown.replace('three', 'thé'))).toBe(lines('caf\ufffd TWO thé'));
    expect(shop.bytes(FILE).toString('latin1')).toContain(lines('café TWO'));
  });
});

describe('a save', () => {
  test('is the owner’s edit, and begins the history of a file', async () => {
    const shop = await new Workshop({ [FILE]: BASE }).open();
    await shop.save(FILE, lines('one saved'));

    expect(await shop.edits(FILE)).toMatchObject([{ role: 'owner', patch: { source: 'saved' } }]);
  });

  test('keeps an agent’s edit that the editor never got', async () => {
    const shop = await openShop();
    await shop.ada.ask(replace(FILE, 'one', 'ONE'));
    const { file, base } = bufferOf(shop, BASE, BASE);
    await shop.room.run({ type: 'beginSave', file, base, typed: base });
    shop.write(FILE, lines('one two three four saved'));
    await shop.room.run({ type: 'endSave', file, base });

    expect(shop.read(FILE)).toBe(lines('ONE two three four saved'));
  });

  test('that is begun again still gets its merge on disk', async () => {
    const shop = await openShop();
    const sent = lines('one two three four t');
    await shop.ada.ask(put(FILE, lines('ONE two three four five')));
    await shop.room.run({ type: 'beginSave', ...bufferOf(shop, BASE, sent) });
    const again = bufferOf(shop, sent, lines('one two three four typed'));
    await shop.room.run({ type: 'beginSave', ...again });

    expect(shop.read(FILE)).toBe(lines('ONE two three four typed'));
  });

  test('over an outside edit replaces it, as the owner has chosen', async () => {
    const shop = await openShop();
    shop.write(FILE, lines('other two three four five'));
    await shop.save(FILE, lines('one two three four saved'), BASE);

    expect(shop.read(FILE)).toBe(lines('one two three four saved'));
    expect(await sources(shop)).toEqual(['outside', 'saved']);
    expect(shop.conflicts).toEqual([]);
  });

  test('without a change brings back a file that an agent has deleted', async () => {
    const shop = await openShop();
    await shop.ada.ask(`run rm ${FILE}`);
    await shop.save(FILE, BASE, BASE);

    expect(shop.read(FILE)).toBe(BASE);
  });
});
