import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Role } from '../../../src/ledger/record';
import { roomStorage } from '../../../src/room/home';
import { lines, put, replace, Workshop } from '../../support/files';
import { Peer } from '../../support/peers';
import { postgresForFile } from '../../support/postgres';
import { disconnect, share, sharedTeam, synced } from '../../support/shared-team';
import { desksAt, type Desk } from './desks';

const server = postgresForFile();

/** Clones of one repository. Ann is a commit behind the others, and her git writes CRLF. */
async function clones(...roles: Role[]) {
  const origin = new Workshop({ 'a.txt': lines('a b c d e f g') });
  origin.commit();
  origin.write('a.txt', lines('new a b c d e f g'));
  origin.write('later.txt', lines('x y'));
  origin.sh('git add . && git commit -qm Later');
  const shops = [undefined, ...roles].map((role) => {
    const shop = new Workshop();
    const config = `-c core.autocrlf=${!role} -c user.name=Test -c user.email=test@example.test`;
    shop.sh(`git clone -q ${config} "${origin.site.folder}" .`);
    return shop;
  });
  shops[0].sh('git reset -q --hard HEAD~');
  const database = await server.newDatabase();
  const desks = await desksAt(shops, roles, (...joiners) => sharedTeam(database, ...joiners));
  return { database, desks };
}

function sync(...desks: Desk[]): Promise<void> {
  return synced(...desks.map(({ peer }) => peer));
}

function crlf(words: string): string {
  return lines(words).replaceAll('\n', '\r\n');
}

async function cardsAt({ room }: Desk | Peer): Promise<string> {
  return JSON.stringify(await room.run({ type: 'readVerdicts' }));
}

test('work crosses commits only when it is taken, keeps what is here, and does not come back', async () => {
  const [ann, bea] = (await clones('human')).desks;
  await bea.ask(replace('a.txt', 'c', 'C'), replace('later.txt', 'y', 'Y'), put('b.txt', 'b\n'));
  await sync(ann, bea);
  expect(await ann.offers()).toEqual(['Bea a.txt fits', 'Bea b.txt fits', 'Bea later.txt misfit']);
  const { token } = await ann.preview();
  expect(ann.shop.sh('git status --porcelain')).toBe('');

  const held = crlf('a b c d mine f g');
  ann.shop.write('a.txt', held);
  await expect(ann.room.run({ type: 'takeOffers', token })).rejects.toThrow('since the preview');
  expect([ann.read('a.txt'), ann.read('b.txt')]).toEqual([held, undefined]);

  await ann.take();
  // Her editor has had unsaved typing all along.
  await ann.shop.save('a.txt', crlf('a b c d mine f typed'), held);
  expect(ann.read('a.txt')).toBe(crlf('a b C d mine f typed'));
  expect(ann.shop.sh('git status --porcelain')).toBe(' M a.txt\n?? b.txt\n');
  await sync(ann, bea);
  expect((await bea.preview()).files).toMatchObject([
    { path: 'a.txt', after: lines('new a b C d e f typed') },
  ]);
  await bea.take();
  await sync(ann, bea);
  expect([await ann.offers(), await bea.offers()]).toEqual([['Bea later.txt misfit'], []]);

  ann.shop.sh('git add . && git commit -qm Taken && git pull -q --rebase');
  expect(await ann.offers()).toEqual(['Bea later.txt fits']);
  await ann.take();
  await sync(ann, bea);
  expect(ann.read('later.txt')).toBe(crlf('x Y'));
  expect([await ann.offers(), await bea.offers()]).toEqual([[], []]);
});

test('nothing is taken while git is in the middle of a merge', async () => {
  const [ann, bea] = (await clones('human')).desks;
  await bea.shop.save('a.txt', lines('new a b C d e f g'));
  await sync(ann, bea);
  ann.shop.sh('git merge -q --no-ff --no-commit origin/main');
  expect(await ann.preview()).toMatchObject({
    files: [],
    left: [{ reason: 'Git is in the middle of a merge.' }],
  });
  ann.shop.sh('git merge --abort');
  await ann.take();
  expect(ann.read('a.txt')).toBe(crlf('a b C d e f g'));
});

test('cards are the same bytes everywhere, and the loser hears of it once', async () => {
  const { database, desks } = await clones('human', 'human');
  const [ann, bea, cy] = desks;
  await disconnect(cy.peer);
  await ann.shop.save('a.txt', crlf('a ann c d e f g'));
  await bea.ask(replace('a.txt', 'f', 'tea'));
  await cy.ask(replace('a.txt', 'b', 'cy'), replace('a.txt', 'f', 'milk'));
  await share(cy.peer, database);
  await sync(...desks);

  const cards = await cardsAt(ann);
  expect(JSON.parse(cards).verdicts).toMatchObject([
    {
      overrides: [{ loser: { text: 'cy\n' }, winners: [{ text: 'ann\n' }] }],
      conflicts: [{ drafts: [{ letter: 'A' }, { letter: 'B' }] }],
    },
  ]);
  expect([await cardsAt(bea), await cardsAt(cy)]).toEqual([cards, cards]);
  for (const seed of [1, 2]) {
    const reader = await Peer.open(`Reader ${seed}`);
    await reader.join(ann.peer);
    await reader.receiveShuffled(await ann.peer.entries(), seed, 20);
    expect(await cardsAt(reader)).toBe(cards);
  }

  await cy.ask('say first');
  await cy.room.close();
  const { home, folder } = cy.shop.site;
  rmSync(path.join(roomStorage(home, folder), 'scratch/offers.json'));
  await cy.reopen();
  expect(await cardsAt(cy)).toBe(cards);
  await cy.ask('say second');
  const toldOfLoss = ({ shop }: Desk): boolean[] =>
    shop.site.prompts.map(({ blocks }) => blocks.join().includes('"outcome":"overridden"'));
  expect(toldOfLoss(cy)).toEqual([false, true, false]);
  expect((await bea.notes()).map(({ outcome }) => outcome)).toEqual(['conflict']);
});

test('an edit decides nothing before its member is admitted, or after a removal', async () => {
  const { database, desks } = await clones('human');
  const [ann] = desks;
  await ann.ask(replace('a.txt', 'c', 'ada'));
  const shop = new Workshop({ 'a.txt': lines('a b c d e f g') });
  const eve = await Peer.open('Eve', shop.site);
  shop.room = eve.room;
  await shop.save('a.txt', lines('a b eve d e f g'));
  await share(eve, database);
  await synced(ann.peer, eve);
  expect([await ann.offers(), await ann.verdicts(), await ann.notes()]).toEqual([[], [], []]);

  await ann.peer.admit(eve);
  expect(await ann.offers()).toEqual(['Eve a.txt wins']);
  const { token } = await ann.preview();
  await ann.peer.remove(eve);
  expect([await ann.offers(), await ann.verdicts()]).toEqual([[], []]);
  await expect(ann.room.run({ type: 'takeOffers', token })).rejects.toThrow('Nothing was taken');

  await ann.ask('say hello');
  expect(ann.shop.site.prompts.at(-1).blocks.join()).not.toContain('"outcome"');
  expect(ann.read('a.txt')).toBe(crlf('a b ada d e f g'));
});
