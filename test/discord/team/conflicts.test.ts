import { expect, test } from 'vitest';
import type { Request } from '../../support/discord/request';
import { lines } from '../../support/files';
import { postgresForFile, startPostgres } from '../../support/postgres';
import { until } from '../../support/room';
import { disconnect, share, synced } from '../../support/shared-team';
import { cardsIn, delivered, expectClosed } from '../cards/support';
import { FILE, teamOn, type Machine } from './support';

const server = postgresForFile();
const ALWAYS = { times: Infinity };

function sendsOfCardBy({ site }: Machine) {
  return ({ bot, method, body }: Request): boolean =>
    bot === site.bot && method === 'POST' && JSON.stringify(body ?? '').includes('🔀');
}

test('of three machines that race, one posts the card, which follows the drafts to a ruling', async () => {
  const team = await teamOn(server, 'owner', 'owner');
  const { database, machines, cy, cards } = team;
  await team.clash();
  // Each machine's first try waits for this lock, so that all three begin at once.
  const gate = await database.connect();
  await gate.query('BEGIN; LOCK quipu.leases');
  await Promise.all(machines.map(({ site }) => site.connect()));
  const waiting = `SELECT FROM pg_locks WHERE NOT granted AND relation = 'quipu.leases'::regclass`;
  await until(async () => (await database.sql(waiting)).length === 3);
  await gate.query('COMMIT');
  await team.finished(2);
  const [card] = cards();
  const holder = machines.find(({ site }) => site.bot.id === card.author.id);
  const other = machines.find((each) => each !== holder);
  expect(card.channel).toBe(holder.person.dmWith(holder.site.bot));
  expect(card.text).toMatch(/2 members’ drafts are in conflict\*\* at `a.txt:2`[^]*\(Bea\)/);

  await team.expireLeases();
  await Promise.all([holder, other].map((each) => each.restart(database)));
  const [stale] = card.controls;
  await cy.write('cy');
  await expect.poll(() => card.buttons).toEqual(['Take A', 'Take B', 'Take C', 'Write my own']);
  await team.finished(3);
  expect(await holder.person.click(card, stale).privateReply()).toContain('drafts have changed');
  expect(await other.person.click(card, 'Take A').privateReply()).toBe('Not authorized');

  const letter = await holder.letterOf('bea');
  holder.person.click(card, `Take ${letter}`);
  await expectClosed(card, `${holder.peer.name} took draft ${letter}, from Bea`);
  await team.sync();
  expect(await Promise.all(machines.map((each) => each.conflicts()))).toEqual([[], [], []]);
  expect(machines.map(({ word }) => word)).toEqual(['ann', 'bea', 'cy']);
  expect(cards()).toEqual([card]);
  expect(card.pinged).toEqual([holder.person.id]);
});

test('when the holder is killed before it posts, another posts, and the first does not later', async () => {
  const team = await teamOn(server, 'owner');
  const { database, discord, ann, bea, cards } = team;
  await team.clash();
  const send = discord.hold(sendsOfCardBy(ann), ALWAYS);
  const serve = await ann.serve(database);
  await send.reached();
  await bea.site.connect();
  serve.child.kill('SIGKILL');
  await serve.ended;
  expect(cards()).toEqual([]);

  await team.expireLeases();
  const card = await team.cardBy(bea);
  await team.finished(2);
  const hits = send.hits;
  await ann.restart(database);
  await until(async () => (await ann.site.records()).some(({ verb }) => verb === 'discord.closed'));

  await bea.person.submit(bea.person.click(card, 'Write my own'), 'both');
  await expectClosed(card, 'Bea wrote their own text');
  await team.sync();
  await expect.poll(() => bea.word).toBe('both');
  expect([ann.word, await ann.conflicts()]).toEqual(['ann', []]);
  expect([cards(), send.hits]).toEqual([[card], hits]);
});

test('a holder that was held up past its lease sends nothing', async () => {
  const team = await teamOn(server, 'owner');
  const { discord, ann, bea, cards } = team;
  await team.clash();
  const opensDm = ({ bot, line }: Request) => bot === ann.site.bot && line.endsWith('@me/channels');
  const delay = discord.hold(opensDm, ALWAYS);
  await ann.site.connect();
  await delay.reached();
  await until(() => ann.site.view.waiting === 1);
  await team.expireLeases();
  await bea.site.connect();
  const card = await team.cardBy(bea);

  delay.lift();
  await delivered(ann.site);
  expect(cards()).toEqual([card]);
});

test('a card that lands after another has taken over is withdrawn', async () => {
  const team = await teamOn(server, 'owner');
  const { discord, ann, bea, cards } = team;
  await team.clash();
  const send = discord.hold(sendsOfCardBy(ann), ALWAYS);
  await ann.site.connect();
  await send.reached();
  await team.expireLeases();
  await bea.site.connect();
  const card = await team.cardBy(bea);

  send.lift();
  const late = await discord.message(ann.person.dmWith(ann.site.bot), 'Another member’s bot');
  expect([late.buttons, cards()]).toEqual([[], [card]]);
});

test('a holder that cannot post lets another try, and one who cannot rule posts no buttons', async () => {
  const team = await teamOn(server, 'human');
  const { ann, bea, cards } = team;
  await team.clash();
  ann.person.closeDms();
  await Promise.all([ann.site.connect(), bea.site.connect()]);
  const thread = await bea.site.mirror(await bea.chat());
  const card = await team.cardBy(bea);
  expect([card.channel, card.buttons, card.pinged]).toEqual([thread, [], []]);
  expect(card.text).toContain('An owner of the shared room can rule');

  await ann.rule('ann');
  await expectClosed(card, 'from Ann. It is offered to each member');
  expect([cards(), bea.word]).toEqual([[card], 'bea']);
});

test('no card is posted while the database is away, and one that is there can be answered', async () => {
  const own = await startPostgres();
  const team = await teamOn(own, 'owner');
  const { database, discord, machines, ann, bea, cards } = team;
  await team.clash();
  await own.stop();
  for (const machine of machines) {
    await machine.site.connect();
    const thread = await machine.site.mirror(await machine.chat());
    await (await machine.chat()).ask('say Still here');
    await discord.message(thread, /^Still here/);
  }
  expect(cards()).toEqual([]);

  await own.start();
  await team.sync();
  await team.finished(2);
  const [card] = cards();
  const holder = card.author.id === ann.site.bot.id ? ann : bea;
  expect(card.channel.parent).toBe(discord.channel);
  await disconnect(holder.peer);
  holder.person.click(card, 'Take A');
  await expectClosed(card, 'took draft A');
  await share(holder.peer, database);
  await team.sync();
  expect([await ann.conflicts(), await bea.conflicts(), cards()]).toEqual([[], [], [card]]);
});

test('only the machine whose agent has lost to a member says so, and once', async () => {
  const { database, discord, ann, bea } = await teamOn(server, 'human');
  for (const machine of [ann, bea]) {
    await machine.site.connect();
    await machine.site.mirror(await machine.chat());
  }
  await bea.write('agent');
  await ann.type(lines('one person three'));
  const dm = bea.person.dmWith(bea.site.bot);
  const notice = await discord.message(dm, `Draft overridden** at \`${FILE}:2\``);
  expect(notice.text).toContain('Ann on another machine wrote, and won');

  await delivered(bea.site);
  await bea.restart(database);
  await ann.type(lines('ONE person three'));
  await synced(ann.peer, bea.peer);
  await (await bea.chat()).ask('say Later');
  await discord.message(dm, 'Later');
  const channels = [...discord.world.channels.values()];
  expect(channels.flatMap((channel) => cardsIn(channel, '🔁'))).toEqual([notice]);
  expect(bea.word).toBe('agent');
});
