import { expect, test } from 'vitest';
import { lines, replace, Workshop } from '../support/files';

test('a command that switches the branch has not written the files that it names', async () => {
  const shop = new Workshop({ 'same.txt': lines('same'), 'a.txt': lines('main') });
  shop.commit();
  shop.sh('git checkout -qb other && echo other > a.txt && git commit -qam Other');
  shop.sh('git checkout -q main');
  await shop.open();
  await shop.ada.ask('run git checkout -q other && cat same.txt a.txt');

  expect(await shop.edits('same.txt')).toEqual([]);
  expect(await shop.edits('a.txt')).toMatchObject([{ patch: { source: 'outside' } }]);
});

test('what lies behind a link that has replaced a folder is not recorded', async () => {
  const shop = new Workshop({ 'conf/a.txt': lines('one'), '../private/a.txt': lines('elsewhere') });
  await shop.open();
  await shop.ada.ask(replace('conf/a.txt', 'one', 'ONE'), 'run rm -r conf; ln -s ../private conf');

  const { hunks } = (await shop.edits('conf/a.txt')).at(-1).patch;
  expect(hunks).toMatchObject([{ form: { type: 'absent' }, adds: [] }]);
});
