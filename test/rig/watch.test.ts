import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { knot, markdown, RigShop } from '../support/rig';
import { until } from '../support/room';

function shopWith(files: Record<string, string | Buffer> = {}): RigShop {
  return new RigShop({ ...knot('check', 'in', ['say Done.']), ...files });
}

function remove(shop: RigShop, name: string): void {
  rmSync(shop.site.file(name), { recursive: true });
}

function strands(count: number, text: string): [string, string][] {
  return Array.from({ length: count }, (_, index) => [`in/${index}.md`, text]);
}

function knotIds(shop: RigShop): string[] {
  return shop.rig.looms.flatMap(({ knots }) => knots.map(({ id }) => id));
}

async function clearQueue(shop: RigShop): Promise<void> {
  await shop.room.run({ type: 'cancelRuns' });
}

test('a strand is created, modified and deleted, also in a new folder', async () => {
  const shop = await shopWith({ 'in/old.md': 'Older than the knot.' }).startPaused();
  shop.write('in/été 2/a b.md', 'one');
  await shop.expectQueue('check Created in/été 2/a b.md');
  await clearQueue(shop);
  shop.write('in/été 2/a b.md', 'two');
  await shop.expectQueue('check Modified in/été 2/a b.md');
  await clearQueue(shop);
  remove(shop, 'in/été 2/a b.md');
  await shop.expectQueue('check Deleted in/été 2/a b.md');
});

test('an atomic save is one Modified, and the file is watched afterwards', async () => {
  const old = { 'in/a.md': 'old', 'in/b.md': 'old', 'in/c.md': 'old', 'in/d.md': 'old' };
  const shop = await shopWith(old).startPaused();
  shop.write('in/a.md.tmp', 'new');
  renameSync(shop.site.file('in/a.md.tmp'), shop.site.file('in/a.md'));
  remove(shop, 'in/b.md');
  shop.write('in/b.md', 'new');
  remove(shop, 'in/c.md');
  const quick = ['check Modified in/a.md', 'check Modified in/b.md'];
  await shop.expectQueue(...quick);
  shop.write('in/c.md', 'new, after it was seen to be gone');
  remove(shop, 'in/d.md');
  await shop.expectQueue(...quick, 'check Modified in/c.md', 'check Deleted in/d.md');

  await clearQueue(shop);
  shop.write('in/a.md', 'newer');
  shop.write('in/b.md', 'newer');
  await shop.expectQueue(...quick);
});

test('temp files and unchanged content start nothing', async () => {
  const shop = await shopWith({ 'in/same.md': 'same' }).startPaused();
  for (const name of ['.a.md.swp', 'a.md~', '4913', '#a.md#', 'sedAb12Cd', '~$a.docx']) {
    shop.write(`in/${name}`, 'temp');
  }
  shop.write('in/same.md', 'same');
  shop.write('in/sedans.md', 'No temp file.');
  await shop.expectQueue('check Created in/sedans.md');
});

test('a binary is logged as ignored, and text in an old encoding is run', async () => {
  const shop = await shopWith().start();
  shop.write('in/a.png', Buffer.from([0x89, 0x50, 0, 0, 1]));
  shop.write('in/b.txt', Buffer.from('café', 'latin1'));
  shop.write('in/c.txt', '');

  const outcomes = (await shop.afterRuns(3)).map(({ outcome }) => outcome);
  expect(outcomes).toEqual(['skipped', 'completed', 'completed']);
  expect(shop.log().filter(([name]) => name === 'StrandIgnored')).toMatchObject([
    ['StrandIgnored', { strand_path: shop.site.file('in/a.png'), reason: 'binary file' }],
  ]);
});

test('knots that share a folder all fire, and of nested folders only the deepest', async () => {
  const shop = shopWith({ ...knot('twin', 'in', []), ...knot('deep', 'in/deep', []) });
  await shop.startPaused();
  shop.write('in/a.md', 'a');
  shop.write('in/deep/b.md', 'b');
  await shop.expectQueue(
    'check Created in/a.md',
    'twin Created in/a.md',
    'deep Created in/deep/b.md',
  );

  await clearQueue(shop);
  remove(shop, 'rig/main-loom/check.md');
  await expect.poll(() => knotIds(shop)).toEqual(['deep', 'twin']);
  shop.write('in/a.md', 'again');
  await shop.expectQueue('twin Modified in/a.md');
});

test('a strand folder that is removed and brought back is still watched', async () => {
  const shop = await shopWith({ 'in/a.md': 'a' }).startPaused();
  remove(shop, 'in');
  await shop.expectQueue('check Deleted in/a.md');
  shop.write('in/b.md', 'b');
  await shop.expectQueue('check Deleted in/a.md', 'check Created in/b.md');
});

test.each(['in', 'in/sub'])('so is %s when it is replaced at once, as by git', async (folder) => {
  const shop = await shopWith({ 'in/sub/a.md': 'old' }).startPaused();
  remove(shop, folder);
  shop.write('in/sub/a.md', 'new');
  await shop.expectQueue('check Modified in/sub/a.md');
  shop.write('in/sub/b.md', 'b');
  await shop.expectQueue('check Modified in/sub/a.md', 'check Created in/sub/b.md');
});

test('a strand folder may be a link', async () => {
  const shop = shopWith();
  mkdirSync(shop.site.file('real'));
  symlinkSync(shop.site.file('real'), shop.site.file('in'), 'junction');
  await shop.startPaused();
  shop.write('real/a.md', 'a');
  await shop.expectQueue('check Created in/a.md');
});

test('changes while closed are found at the start, but not for a knot that is new', async () => {
  const shop = shopWith({ 'in/a.md': 'a', 'in/b.md': 'b', 'in/same.md': 'same' });
  await shop.startPaused();
  await shop.room.close();
  remove(shop, 'in/a.md');
  const changes = { 'in/b.md': 'B', 'in/c.md': 'c', 'in/same.md': 'same', 'other/d.md': 'd' };
  const knots = { ...knot('twin', 'in', []), ...knot('other', 'other', []) };
  Object.entries({ ...changes, ...knots }).forEach(([name, text]) => shop.write(name, text));
  await shop.load();
  await shop.expectQueue(
    'check Deleted in/a.md',
    'check Modified in/b.md',
    'check Created in/c.md',
  );
});

test('knots are reloaded live, and a broken one stops no other', async () => {
  const shop = await shopWith({ 'more/old.md': 'old' }).startPaused();
  const keys = { name: 'more', 'agent-profile-ref': 'plain', 'strand-dir': 'more' };
  shop.write('rig/new-loom/more.md', markdown(keys, 'say More.'));
  shop.write('rig/main-loom/bad.md', '---\nname: [\n---\nBody');
  await expect.poll(() => knotIds(shop)).toEqual(['check', 'more']);
  await until(() => shop.rig.isIdle);
  expect(shop.rig.problems).toMatchObject([{ file: shop.site.file('rig/main-loom/bad.md') }]);
  shop.write('in/a.md', 'a');
  shop.write('more/b.md', 'b');
  await shop.expectQueue('check Created in/a.md', 'more Created more/b.md');

  remove(shop, 'rig');
  await expect.poll(() => knotIds(shop)).toEqual([]);
  shop.write('rig/new-loom/more.md', markdown(keys, 'say More.'));
  await expect.poll(() => knotIds(shop)).toEqual(['more']);
});

test('another rig needs its own consent, and the choice is remembered', async () => {
  const shop = await shopWith().startPaused();
  shop.write('night-rig/profiles/plain.md', shop.read('rig/profiles/plain.md'));
  shop.write('night-rig/main-loom/check.md', shop.read('rig/main-loom/check.md'));
  await shop.room.run({ type: 'loadRig', name: 'night-rig' });
  expect(shop.rig).toMatchObject({ name: 'night-rig', isEnabled: false });
  expect(shop.log().at(-1)[0]).toBe('LoomStopped');
  await expect(shop.room.run({ type: 'loadRig', name: 'day-rig' })).rejects.toThrow('no rig');

  shop.write('in/a.md', 'a');
  await shop.room.run({ type: 'loadRig', name: 'rig' });
  await shop.expectQueue('check Created in/a.md');
  await shop.room.close();
  expect((await shop.load()).rig).toMatchObject({ name: 'rig', isEnabled: true, isPaused: true });
});

test('more than 20 changes wait for one answer, also over a restart', async () => {
  const shop = await shopWith().startPaused();
  const held = (count: number) => expect.poll(() => shop.rig.held?.count).toBe(count);
  strands(21, 'one').forEach(([name, text]) => shop.write(name, text));
  await held(21);
  const answer = (count: number, isAccepted: boolean) =>
    shop.room.run({ type: 'answerHeld', count, isAccepted });
  await expect(answer(20, true)).rejects.toThrow('21 changes are held');
  await answer(21, false);
  expect(shop.rig).toMatchObject({ held: undefined, queueLength: 0 });

  strands(22, 'two').forEach(([name, text]) => shop.write(name, text));
  await held(22);
  await shop.room.close();
  await shop.load();
  await answer(22, true);
  expect(shop.rig).toMatchObject({ held: undefined, queueLength: 22 });
});

test('a branch switch is held as a whole, and switching back undoes it', async () => {
  const shop = shopWith(Object.fromEntries(strands(24, 'main')));
  shop.commit();
  shop.sh('git checkout -qb other');
  strands(24, 'other').forEach(([name, text], index) =>
    index % 2 === 0 ? shop.write(name, text) : remove(shop, name),
  );
  shop.sh('git commit -qam Other && git checkout -q main');
  await shop.startPaused();

  shop.sh('git checkout -q other');
  await expect.poll(() => shop.rig.held).toMatchObject({ count: 24, isGrowing: false });
  // A held strand that is only touched stays held.
  shop.write('in/0.md', 'other');
  shop.write('in/new.md', 'Saved by hand.');
  await shop.expectQueue('check Created in/new.md');
  shop.sh('git checkout -q main');
  await expect.poll(() => shop.rig.held).toBeUndefined();
  await shop.expectQueue('check Created in/new.md');
});

test('a strand that is being typed in waits, and holds up no other', async () => {
  const shop = await shopWith().startPaused();
  const file = shop.site.file('in/a.md');
  await shop.room.run({ type: 'deferStrand', file, ms: 60_000 });
  shop.write('in/a.md', 'Half a sent');
  shop.write('in/b.md', 'b');
  await shop.expectQueue('check Created in/b.md');
  await shop.room.run({ type: 'deferStrand', file, ms: 0 });
  await shop.expectQueue('check Created in/b.md', 'check Created in/a.md');
});
