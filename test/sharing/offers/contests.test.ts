import { expect, test } from 'vitest';
import type { News } from '../../../src/room/views';
import { lines, replace } from '../../support/files';
import { until } from '../../support/room';
import { Member } from '../../support/team';
import { desksWith, sync, type Desk } from './desks';

const START = { 'a.txt': lines('a b c d e') };

async function expectOneVerdict(desks: Desk[]) {
  const all = await Promise.all(desks.map((desk) => desk.verdicts()));
  expect(new Set(all.map((verdicts) => JSON.stringify(verdicts))).size).toBe(1);
  return all[0][0];
}

/** Ann's agent and Bea's have changed one line. Cy is an owner, and has done nothing. */
async function inConflict() {
  const desks = await desksWith(START, 'human', 'owner');
  await desks[0].ask(replace('a.txt', 'c', 'ann'));
  await desks[1].ask(replace('a.txt', 'c', 'bea'));
  await sync(...desks);
  const [conflict] = (await expectOneVerdict(desks)).conflicts;
  const rule = (desk: Desk, choice: { draft: string } | { text: string }) =>
    desk.room.run({ type: 'ruleOnConflict', path: 'a.txt', conflict: conflict.id, choice });
  const draftOf = (word: string) => ({
    draft: conflict.drafts.find(({ text }) => text === lines(word)).letter,
  });
  return { desks, conflict, rule, draftOf };
}

test('an agent that loses to another machine is told once, and its disk stays as it is', async () => {
  const [ann, bea] = await desksWith(START, 'human');
  const news: News[] = [];
  bea.room.watchNews((each) => news.push(each));
  await bea.ask(replace('a.txt', 'c', 'agent'));
  await ann.shop.save('a.txt', lines('a b person d e'));
  await sync(ann, bea);

  await until(() => news.some(({ type }) => type === 'overridden'));
  const theirs = [{ author: 'Ann on another machine', text: 'person\n' }];
  const note = { outcome: 'overridden', path: 'a.txt', line: 3, yours: 'agent\n', theirs };
  expect(bea.read('a.txt')).toBe(lines('a b agent d e'));
  expect((await expectOneVerdict([ann, bea])).overrides).toMatchObject([
    { loser: { authors: [{ name: 'Ada (Bea)' }] }, winners: [{ authors: [{ name: 'Ann' }] }] },
  ]);
  expect([await ann.offers(), await bea.offers()]).toEqual([[], ['Ann a.txt wins']]);

  await bea.reopen();
  await ann.shop.save('a.txt', lines('A b person d e'));
  await sync(ann, bea);
  expect(await bea.notes()).toMatchObject([note]);
  await bea.ask('say hello');
  const prompt = bea.shop.site.prompts.at(-1).blocks.join('\n');
  expect(prompt).toContain('Your lines stay in the file here');
  expect(prompt).toContain(JSON.stringify(theirs));

  await bea.take();
  expect(bea.read('a.txt')).toBe(lines('A b person d e'));
  await sync(ann, bea);
  expect([await ann.verdicts(), await bea.verdicts()]).toEqual([[], []]);
});

test('a loss that arrived just before the room closed goes with the next prompt', async () => {
  const [ann, bea] = await desksWith(START, 'human');
  await bea.ask(replace('a.txt', 'c', 'agent'));
  await bea.list();
  await ann.shop.save('a.txt', lines('a b person d e'));
  await bea.peer.pull(ann.peer);
  await bea.reopen();
  await bea.ask('say hello');
  expect(bea.shop.site.prompts.at(-1).blocks.join('\n')).toContain('"outcome":"overridden"');
});

test('equals are in a conflict until an owner chooses, and the choice writes no file', async () => {
  const { desks, conflict, rule, draftOf } = await inConflict();
  const [ann, bea, cy] = desks;
  expect(conflict.drafts.map(({ letter }) => letter)).toEqual(['A', 'B']);
  expect(await cy.offers()).toEqual(['Ann a.txt conflict', 'Bea a.txt conflict']);
  expect((await cy.preview()).files).toEqual([]);
  await expect(rule(bea, draftOf('bea'))).rejects.toThrow('Only a member whom the roster');

  await rule(cy, draftOf('bea'));
  await expect(rule(cy, draftOf('ann'))).rejects.toThrow('has been settled');
  await sync(...desks);
  expect(await expectOneVerdict(desks)).toMatchObject({
    conflicts: [],
    overrides: [{ outcome: 'declined' }],
  });
  expect(desks.map((desk) => desk.read('a.txt').split('\n')[2])).toEqual(['ann', 'bea', 'c']);
  expect((await ann.notes()).map(({ outcome }) => outcome)).toEqual(['conflict', 'declined']);
  expect((await bea.notes()).map(({ outcome }) => outcome)).toEqual(['conflict', 'stands']);
  await Promise.all([ann.take(), cy.take()]);
  expect(desks.map((desk) => desk.read('a.txt'))).toEqual(desks.map(() => lines('a b bea d e')));
});

test('an owner’s own text takes the place of the drafts everywhere', async () => {
  const { desks, rule } = await inConflict();
  const [ann, bea, cy] = desks;
  await rule(cy, { text: 'ann\nbea' });
  await sync(...desks);
  await Promise.all([ann.take(), bea.take()]);
  await sync(...desks);
  for (const desk of desks) {
    expect([desk.read('a.txt'), await desk.offers()]).toEqual([lines('a b ann bea d e'), []]);
  }
});

test('an owner’s own text goes where the drafts are now, if the file has changed unseen', async () => {
  const { desks, rule } = await inConflict();
  const [ann] = desks;
  await ann.room.close();
  ann.shop.write('a.txt', lines('one two three a b ann d e'));
  await ann.reopen();
  await rule(ann, { text: 'both' });
  expect(ann.read('a.txt')).toBe(lines('one two three a b both d e'));
});

test('the view tells when an agent in a conflict has a new name', async () => {
  const { desks } = await inConflict();
  const [ann, bea] = desks;
  const { revision } = ann.peer.view.offers;
  await new Member(bea.room, bea.peer.view.agents[0].id).edit({ name: 'Grace' });
  await sync(...desks);
  expect(JSON.stringify(await expectOneVerdict(desks))).toContain('Grace (Bea)');
  expect(ann.peer.view.offers.revision).not.toBe(revision);
});

test('two rulings at once give one answer', async () => {
  const { desks, rule, draftOf } = await inConflict();
  await Promise.all([rule(desks[0], draftOf('bea')), rule(desks[2], { text: 'own' })]);
  await sync(...desks);
  const { conflicts, overrides } = await expectOneVerdict(desks);
  const winners = new Set(overrides.flatMap((each) => each.winners.map(({ text }) => text)));
  expect([conflicts.length, overrides.length, winners.size]).toEqual([0, 2, 1]);
});
