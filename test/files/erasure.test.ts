import { describe, expect, it } from 'vitest';
import type { Target } from '../../src/room/erasure/commands';
import type { News } from '../../src/room/views';
import { faultsOf, filesHolding, SECRET } from '../support/erasure';
import { lines, put, replace, Workshop } from '../support/files';
import { until } from '../support/room';

const CLEAN = lines('a b c d e');
const LEAKY = lines(`a key=${SECRET} c d e`);

function erase({ room }: Workshop, target: Target = { text: SECRET }) {
  return room.run({ type: 'erase', target, place: 'panel' });
}

async function expectGone({ site }: Workshop): Promise<void> {
  expect(filesHolding(site.home)).toEqual([]);
  expect(await faultsOf(site)).toEqual([]);
  expect(site.warnings).toEqual([]);
}

async function leak(): Promise<Workshop> {
  const shop = await new Workshop({ 'f.txt': CLEAN }).open();
  await shop.ada.ask(put('f.txt', LEAKY));
  await until(async () => (await shop.edits('f.txt')).length === 1);
  return shop;
}

async function undo({ room }: Workshop, scope: string) {
  const request = { subject: { scope }, direction: 'undo' } as const;
  const preview = await room.run({ type: 'previewReversal', ...request });
  await room.run({ type: 'reverseChanges', ...request, token: preview.token });
  return preview;
}

describe('an erased edit', () => {
  it('starts a new baseline, from which later edits merge and can be undone', async () => {
    const shop = await leak();
    await shop.save('f.txt', CLEAN);

    expect(await erase(shop)).toMatchObject({ files: [{ path: 'f.txt', isStillThere: false }] });

    await expectGone(shop);
    await shop.reopen();
    await shop.bo.ask('read f.txt');
    await shop.save('f.txt', lines('A b c d e'));
    await shop.bo.ask(put('f.txt', lines('a b c d E')));
    await expect.poll(() => shop.read('f.txt')).toBe(lines('A b c d E'));
    await shop.reopen();
    await undo(shop, shop.bo.scope);
    expect(shop.read('f.txt')).toBe(lines('A b c d e'));
    await expectGone(shop);
  });

  it('never rolls the file back, and undo, rewind and why say that its history is gone', async () => {
    const shop = await leak();
    await shop.ada.ask(replace('f.txt', 'd\n', 'D\n'));
    const text = lines('a B c D e');
    await shop.save('f.txt', text);
    await erase(shop);
    await shop.reopen();
    const { room, ada } = shop;
    const stops = [{ path: 'f.txt', reason: expect.stringContaining('An erasure took') }];

    expect(await undo(shop, ada.scope)).toMatchObject({ files: [], stops });
    const move = { scope: ada.scope, point: { before: ada.rows[0].id }, what: 'files' } as const;
    expect(await room.run({ type: 'previewRewind', ...move })).toMatchObject({ files: [], stops });
    const { steps } = await room.run({ type: 'whyLine', file: shop.site.file('f.txt'), line: 4 });
    expect(steps).toMatchObject([{ sentence: expect.stringContaining('An erasure took') }]);
    expect(shop.read('f.txt')).toBe(text);
  });

  it('is not recorded again while the owner works on the file, or takes it out', async () => {
    const shop = await leak();

    expect(await erase(shop)).toMatchObject({ files: [{ isStillThere: true }] });

    expect(shop.read('f.txt')).toBe(LEAKY);
    await shop.save('f.txt', `${LEAKY}f\n`);
    await shop.reopen();
    await shop.save('f.txt', CLEAN);
    await shop.bo.ask(replace('f.txt', 'a\n', 'A\n'));
    await undo(shop, shop.bo.scope);
    expect(shop.read('f.txt')).toBe(CLEAN);
    await expectGone(shop);
  });

  it('is not recorded again when an agent takes it out unseen', async () => {
    const shop = await leak();
    await erase(shop);

    await shop.bo.ask('run grep -v key= f.txt > g.txt; cat g.txt > f.txt');

    await until(async () => (await shop.edits('f.txt')).length === 1);
    expect(shop.read('f.txt')).toBe(lines('a c d e'));
    await expectGone(shop);
  });

  it('comes back with a warning when an agent edits around it', async () => {
    const shop = await leak();
    const [{ hash }] = await shop.edits('f.txt');
    await erase(shop, { hash });
    const news: News[] = [];
    shop.room.watchNews((each) => news.push(each));

    await shop.bo.ask(replace('f.txt', 'd\n', 'D\n'));

    await undo(shop, shop.bo.scope);
    expect(shop.read('f.txt')).toBe(LEAKY);
    expect(news.filter(({ type }) => type === 'fileTrouble')).toEqual([
      { type: 'fileTrouble', message: expect.stringContaining('f.txt holds text that you erased') },
    ]);
  });

  it('ends an open conflict with what is on disk', async () => {
    const shop = await new Workshop({ 'f.txt': CLEAN }).open();
    await shop.bo.ask('read f.txt');
    await shop.ada.ask(put('f.txt', LEAKY));
    await shop.bo.ask(put('f.txt', lines('a B c d e')));
    await until(() => shop.conflicts.length === 1);
    // A task of the files ends after the write-back before it.
    await shop.room.run({ type: 'listChanges', subject: { scope: shop.bo.scope } });
    const text = shop.read('f.txt');

    expect(await erase(shop)).toMatchObject({ files: [{ hasConflict: true }] });

    expect(shop.conflicts).toEqual([]);
    await shop.reopen();
    expect(shop.conflicts).toEqual([]);
    expect(shop.read('f.txt')).toBe(text);
    await expectGone(shop);
  });

  it('takes the bytes of a binary file with it', async () => {
    const bytes = Buffer.from(`\0${SECRET}`);
    const shop = await new Workshop({ 'key.bin': bytes }).open();
    await shop.ada.ask(put('key.bin', 'none\n'));
    await until(async () => (await shop.edits('key.bin')).length === 1);

    const { records } = await erase(shop);

    expect(records.map(({ verb }) => verb)).toContain('blob.added');
    await undo(shop, shop.ada.scope);
    expect(shop.read('key.bin')).toBe('none\n');
    await expectGone(shop);
  });
});
