import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { RoomClient } from '../../src/room/client';
import { installGh } from '../support/gh';
import { Site, until, viewOf } from '../support/room';
import { teamOf } from '../support/team';

const LINK = 'https://git.test/acme/shop/pull/12';
const OTHER = 'https://git.test/acme/shop/pull/345';

function listed(room: RoomClient): string[] {
  return viewOf(room).pullRequests.map(({ agent, url }) => `${agent} ${url}`);
}

test('a pull request is noted once for each agent, with its cause, and outlives the room', async () => {
  const site = new Site();
  installGh(site.root, { signedIn: [], pullRequests: { [LINK]: {} } });
  writeFileSync(site.file('CHANGES.md'), `Opened ${OTHER}`);
  const [ada, bob] = await teamOf(site, 'Ada', 'Bob');

  const creation = `sneak ${path.join(site.root, 'gh')} pr create`;
  await (await ada.start()).ask('read CHANGES.md', creation, creation, `say Opened ${LINK}`);
  await (await bob.start()).ask(`say I opened ${LINK}/files`);
  await ada.room.close();

  expect(listed(await site.open())).toEqual([`${bob.id} ${LINK}`, `${ada.id} ${LINK}`]);
  const records = await site.records();
  const causes = records
    .filter(({ verb }) => verb === 'pull.noted')
    .map(({ caused_by }) => records.find(({ hash }) => hash === caused_by[0]).verb);
  expect(causes).toEqual(['tool.executed', 'turn.said']);
  expect(site.warnings).toEqual([]);
});

test('a link that is saved in two segments is noted whole', async () => {
  const chat = await new Site().chat();
  await chat.ask(`say Opened ${OTHER.slice(0, -2)}`, `say ${OTHER.slice(-2)}`);
  expect((await until(() => chat.view.pullRequests[0])).url).toBe(OTHER);
});

test('a removed one stays removed, even if the agent names it again', async () => {
  const site = new Site();
  const [ada] = await teamOf(site, 'Ada');
  const chat = await ada.start();
  await chat.ask(`say Opened ${LINK}`);
  await until(() => listed(ada.room).length === 1);

  await ada.room.run({ type: 'removePullRequest', url: LINK });
  expect(listed(ada.room)).toEqual([]);
  await chat.ask(`say Opened ${LINK}. Opened ${OTHER}.`);
  await ada.room.close();

  expect(listed(await site.open())).toEqual([`${ada.id} ${OTHER}`]);
});
