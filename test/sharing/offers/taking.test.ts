import { cpSync, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { roomStorage } from '../../../src/room/home';
import { lines, put, replace, Workshop } from '../../support/files';
import { Peer } from '../../support/peers';
import { until, viewOf } from '../../support/room';
import { desksWith, sync } from './desks';

const START = { 'a.txt': lines('a b c d e') };

test('a member’s edit is offered, is written only when taken, and can be traced and undone', async () => {
  const [ann, bea] = await desksWith(START, 'human');
  ann.shop.write('a.txt', 'first\r\na\r\nb\r\nc\r\nd\r\ne\r\n');
  await bea.ask(replace('a.txt', 'c', 'C'));
  await sync(ann, bea);

  await until(() => ann.peer.view.offers?.members.length === 1);
  expect(ann.peer.view.offers).toMatchObject({
    members: [{ name: 'Bea', files: 1 }],
    conflicts: 0,
  });
  expect((await ann.list()).offers).toMatchObject([
    { path: 'a.txt', added: 1, removed: 1, authors: [{ name: 'Ada', scope: bea.ada.scope }] },
  ]);
  const before = ann.read('a.txt');
  const after = before.replace('c', 'C');
  expect(await ann.preview()).toMatchObject({ files: [{ before, after }], left: [] });
  expect(ann.read('a.txt')).toBe(before);
  // A look at an offer must not put our own file into the shared ledger.
  expect(JSON.stringify(await ann.peer.entries())).not.toContain('first');

  const { take } = await ann.take();
  expect(ann.read('a.txt')).toBe(after);
  await sync(ann, bea);
  expect([await ann.offers(), await bea.offers()]).toEqual([[], []]);

  const { steps } = await ann.room.run({
    type: 'whyLine',
    file: ann.shop.site.file('a.txt'),
    line: 4,
  });
  expect(steps.slice(0, 2).map(({ sentence }) => sentence)).toEqual([
    'You took this line from another member.',
    expect.stringMatching(/^Ada.* wrote this line\.$/),
  ]);
  expect(steps.at(-1)).toMatchObject({ kind: 'prompt', quote: replace('a.txt', 'c', 'C') });

  const undoing = { subject: { take }, direction: 'undo' } as const;
  const { token } = await ann.room.run({ type: 'previewReversal', ...undoing });
  await ann.room.run({ type: 'reverseChanges', ...undoing, token });
  expect(ann.read('a.txt')).toBe(before);
  expect(await ann.offers()).toEqual(['Bea a.txt fits']);
});

test('nobody takes what they have not seen, and unsaved typing survives a take', async () => {
  const [ann, bea] = await desksWith(START, 'human');
  await bea.shop.save('a.txt', lines('A b c d e'));
  await sync(ann, bea);
  const { token } = await ann.preview();
  await bea.shop.save('a.txt', lines('A B c d e'));
  await sync(ann, bea);
  await expect(ann.room.run({ type: 'takeOffers', token })).rejects.toThrow('since the preview');
  expect(ann.read('a.txt')).toBe(START['a.txt']);

  await ann.take();
  await ann.shop.save('a.txt', lines('a b c d typed'), START['a.txt']);
  expect(ann.read('a.txt')).toBe(lines('A B c d typed'));
});

test('what does not fit is left with the reason, and replaces only when told to', async () => {
  const [ann, bea] = await desksWith(START, 'human');
  ann.shop.write('a.txt', lines('a b other d e'));
  await bea.shop.save('a.txt', lines('A b C d e'));
  await sync(ann, bea);
  expect((await ann.preview()).left).toMatchObject([{ line: 3, canReplace: true }]);
  await ann.take();
  expect(ann.read('a.txt')).toBe(lines('A b other d e'));
  expect(await ann.offers()).toEqual(['Bea a.txt misfit']);
  await expect(ann.take()).rejects.toThrow('There is nothing to take.');
  await ann.take({ member: bea.peer.home, replaces: true });
  expect(ann.read('a.txt')).toBe(lines('A b C d e'));
});

test('a dismissed offer stays away until its lines change, and a pull ends it', async () => {
  const [ann, bea] = await desksWith(START, 'human');
  await bea.shop.save('a.txt', lines('a b C d e'));
  await sync(ann, bea);
  await ann.dismiss({ paths: ['a.txt'] });
  await ann.reopen();
  expect(await ann.offers()).toEqual([]);
  await bea.shop.save('a.txt', lines('a b CC d e'));
  await sync(ann, bea);
  expect(await ann.offers()).toEqual(['Bea a.txt fits']);
  ann.shop.write('a.txt', lines('a b CC d e'));
  expect(await ann.offers()).toEqual([]);
});

test('a change that builds on another member’s is taken with it, and does not go round', async () => {
  const desks = await desksWith(START, 'human', 'human');
  const [ann, bea, cy] = desks;
  await bea.shop.save('a.txt', lines('a b bea d e'));
  await sync(...desks);
  await cy.take();
  await cy.shop.save('a.txt', lines('a b cy d e'));
  await sync(...desks);
  await ann.take();
  await bea.take();
  await sync(...desks);
  for (const desk of desks) {
    expect([desk.read('a.txt'), await desk.offers()]).toEqual([lines('a b cy d e'), []]);
  }
});

test.skipIf(process.platform === 'win32')(
  'creations, deletions, renames and binaries are taken',
  async () => {
    const [ann, bea] = await desksWith({ ...START, 'gone.txt': 'gone\n' }, 'human');
    await bea.ask(
      'run mkdir new',
      put('new/run.sh', 'echo hi\n'),
      'run chmod 4755 new/run.sh',
      'run rm gone.txt',
      'run mv a.txt b.txt',
      "run printf 'x\\000y' > image.bin",
    );
    await sync(ann, bea);
    const { files, left } = await ann.preview();
    expect(files.map(({ path, change, cautions }) => [path, change, ...cautions])).toEqual([
      ['a.txt', 'deleted'],
      ['b.txt', 'created'],
      ['gone.txt', 'deleted'],
      ['image.bin', 'created', 'It is not text, or is too long to show.'],
      ['new/run.sh', 'created', 'It will be executable.'],
    ]);
    expect(left).toEqual([]);

    ann.shop.write('a.txt', lines('mine'));
    expect((await ann.preview({ paths: ['b.txt'] })).files).toEqual([]);
    ann.shop.write('a.txt', START['a.txt']);
    expect((await ann.take({ paths: ['b.txt'] })).paths).toEqual(['a.txt', 'b.txt']);
    await ann.take();
    const names = ['a.txt', 'b.txt', 'gone.txt', 'image.bin'];
    expect(names.map((name) => ann.read(name))).toEqual([
      undefined,
      START['a.txt'],
      undefined,
      'x\0y',
    ]);
    expect(statSync(ann.shop.site.file('new/run.sh')).mode & 0o7777).toBe(0o755);
  },
);

test('a file keeps its encoding, or refuses what that cannot hold', async () => {
  const [ann, bea] = await desksWith(
    { 'a.txt': 'é\nb\n', 'b.txt': 'é\nb\n', 'c.txt': 'é\nb\n' },
    'human',
  );
  ann.shop.write('a.txt', Buffer.from('\ufeffé\nb\n', 'utf16le'));
  ['b.txt', 'c.txt'].forEach((name) => ann.shop.write(name, Buffer.from('é\nb\n', 'latin1')));
  await bea.ask(
    replace('a.txt', 'b', 'ü'),
    replace('b.txt', 'b', 'ü'),
    replace('c.txt', 'b', '語'),
  );
  await sync(ann, bea);
  expect((await ann.preview()).left).toMatchObject([{ path: 'c.txt', canReplace: false }]);
  await ann.take();
  expect(ann.shop.bytes('a.txt')).toEqual(Buffer.from('\ufeffé\nü\n', 'utf16le'));
  expect(ann.shop.bytes('b.txt')).toEqual(Buffer.from('é\nü\n', 'latin1'));
});

test('taking does not share again what was erased, and is still in the file', async () => {
  const [ann, bea] = await desksWith(START, 'human');
  await ann.shop.save('a.txt', lines('a b c d e sk-live-secret'));
  await ann.room.run({ type: 'erase', target: { text: 'sk-live-secret' }, place: 'panel' });
  await bea.shop.save('a.txt', lines('A b c d e'));
  await sync(ann, bea);
  expect((await ann.preview()).left).toMatchObject([
    { reason: expect.stringContaining('erased text'), canReplace: false },
  ]);
  await expect(ann.take()).rejects.toThrow('There is nothing to take.');

  ann.shop.write('a.txt', START['a.txt']);
  await ann.take();
  expect(ann.read('a.txt')).toBe(lines('A b c d e'));
  expect(JSON.stringify(await ann.peer.entries())).not.toContain('sk-live-secret');
});

test('a member’s second clone speaks for a file while it is the last to have changed it', async () => {
  const [ann, bea] = await desksWith(START, 'human');
  const clone = new Workshop({ 'a.txt': lines('z a b c d e') });
  const isKey = (file: string) => file !== path.join(bea.shop.site.home, 'rooms');
  cpSync(bea.shop.site.home, clone.site.home, { recursive: true, filter: isKey });
  const peer = await Peer.open('Bea', clone.site);
  clone.room = peer.room;
  await peer.join(ann.peer);

  await bea.shop.save('a.txt', lines('A b c d e'));
  await peer.pull(bea.peer);
  await clone.save('a.txt', lines('z a b c d E'));
  await ann.peer.pull(peer);
  await ann.take();
  expect(ann.read('a.txt')).toBe(lines('a b c d E'));

  await bea.peer.pull(peer);
  await bea.shop.save('a.txt', lines('A B c d e'));
  await ann.peer.pull(bea.peer);
  await ann.take();
  expect(ann.read('a.txt')).toBe(lines('A B c d E'));
});

test('offers follow the roster', async () => {
  const [ann, bea] = await desksWith(START, 'human');
  await bea.shop.save('a.txt', lines('A b c d e'));
  await sync(ann, bea);
  await until(() => ann.peer.view.offers?.members.length === 1);
  await ann.peer.remove(bea.peer);
  await until(() => ann.peer.view.offers.members.length === 0);
  await expect(ann.take({ paths: ['a.txt'] })).rejects.toThrow('There is nothing to take.');
});

test('a room that is not shared has none', async () => {
  const shop = await new Workshop(START).open();
  await shop.ada.ask(replace('a.txt', 'c', 'C'));
  await expect(shop.room.run({ type: 'listOffers' })).rejects.toThrow('This room is not shared.');
  expect(viewOf(shop.room).offers).toBeUndefined();
  await shop.room.close();
  const storage = roomStorage(shop.site.home, shop.site.folder);
  expect(existsSync(path.join(storage, 'scratch/offers.json'))).toBe(false);
});

test('an offer does not replace a version that was not kept', async () => {
  const [ann, bea] = await desksWith({ 'a.bin': Buffer.from('\0first') }, 'human');
  ann.shop.site.settings['quipu.fileVersionsMegabytes'] = 0;
  ann.shop.write('../next', '\0Ann’s');
  bea.shop.write('../next', '\0Bea’s');
  await ann.ask('run cp ../next a.bin');
  await bea.ask('run cp ../next a.bin');
  await sync(ann, bea);

  const selection = { member: bea.peer.ledger.home, replaces: true };
  expect(await ann.preview(selection)).toMatchObject({
    files: [],
    left: [{ reason: expect.stringContaining('taking would lose it') }],
  });
  await expect(ann.take(selection)).rejects.toThrow('nothing to take');
  expect(ann.read('a.bin')).toBe('\0Ann’s');
});
