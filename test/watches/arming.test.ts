import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { why } from '../../src/ledger/why';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import { Narrator } from '../../src/room/story/narrator';
import { isAlive } from '../support/alive';
import { Chat, Site, until } from '../support/room';
import { DIST } from '../support/sandbox';
import { Member, useTool } from '../support/team';
import {
  arm,
  endOf,
  feed,
  firedTurns,
  outputsOf,
  pidsOf,
  quiet,
  sleepThrough,
  TAIL,
} from '../support/watches';

async function begin(permissions: object = { preset: 'bypass' }) {
  const site = new Site('--tools');
  site.settings['quipu.permissions'] = permissions;
  writeFileSync(site.file('app.log'), '');
  return { site, chat: await site.chat() };
}

function watchStep(input: object): string {
  return `tool watch ${JSON.stringify({ name: 'log', command: TAIL, ...input })}`;
}

describe('the command of an agent’s watch', () => {
  it('is asked about once, as Bash, and "why?" leads from a fire back to the prompt', async () => {
    const { site, chat } = await begin({});
    const turn = await chat.send(watchStep({}));
    const request = await chat.request();
    const call = { kind: 'shell', command: TAIL, watch: { lifetimeSeconds: 3600 } };
    expect(chat.view.approvals).toMatchObject([{ call }]);
    expect([chat.view.watches, pidsOf(site)]).toEqual([[], []]);
    await chat.settle(request, 'allow');
    await chat.ending(turn);
    feed(site, 'disk full');
    const ending = await until(() => chat.endings[1]);

    expect(chat.tools.map(({ status }) => status)).toEqual(['completed', 'completed']);
    expect((await site.records()).filter(({ verb }) => verb === 'tool.asked')).toHaveLength(1);
    const directory = site.ledgerFolder;
    const store = await openSqliteStore({ directory, dist: DIST, readOnly: true, log: site.log });
    const narrator = await Narrator.load(store, site.folder);
    const { entries } = await why(store, ending.position.hash);
    const story = (await Promise.all(entries.map((entry) => narrator.tell(entry)))).join('\n');
    await store.close();
    expect(story).toMatch(/"log" fire \(1\)\n> disk full.*arms the watch.*allows Watched Bash/s);
    expect(entries.at(-1)).toMatchObject({ verb: 'channel.message', target: { artifact: turn } });
  });

  it('does not run if the owner denies it', async () => {
    const { site, chat } = await begin({});
    const turn = await chat.send(watchStep({}));
    await chat.settle(await chat.request(), 'deny');
    await chat.ending(turn);

    expect(chat.tools.map(({ status }) => status)).toEqual(['failed', 'denied']);
    expect([chat.view.watches, pidsOf(site)]).toEqual([[], []]);
  });

  it('does not run if the turn is stopped while the owner is asked', async () => {
    const { chat } = await begin({});
    const turn = await chat.send(watchStep({}));
    const request = await chat.request();
    await chat.stop();
    await chat.ending(turn);

    expect(await chat.settle(request, 'allow')).toMatchObject({ isStale: true });
    expect(chat.view.watches).toEqual([]);
  });

  it('passes on an Allow that comes after a restart, without a second request', async () => {
    const { site, chat } = await begin({});
    // The scripted agent takes a script up again from its last read.
    await chat.send('read app.log', watchStep({}));
    const request = await chat.request();
    await chat.room.close();

    const again = await site.chat();
    await again.settle(request, 'allow');

    await until(() => pidsOf(site)[0]);
    expect(site.prompts[1].blocks[0]).toContain('The tool "watch"');
    expect((await site.records()).filter(({ verb }) => verb === 'tool.asked')).toHaveLength(1);
  });

  it('runs in the agent’s folder, as an agent', async () => {
    const { site, chat } = await begin();
    mkdirSync(site.file('api'));
    const own = await (await Member.add(chat.room, 'Ada', { folder: 'api' })).start();
    const quipu = `"${process.execPath}" "${path.join(DIST, 'cli.js')}"`;
    await useTool(own, 'watch', {
      name: 'w',
      command: `pwd; ${quipu} ask hi 2>&1`,
      fireOn: 'exit',
    });

    const output = await until(() => outputsOf(site)[0]);
    expect(output).toContain(site.file('api'));
    expect(output).toContain('an agent may not act as the owner');
  });
});

describe('deny is a floor', () => {
  it('for an agent’s watch and for the owner’s', async () => {
    const { site, chat } = await begin();
    await useTool(chat, 'watch', { name: 'env', command: 'tail -f .env' });

    expect(chat.tools[1]).toMatchObject({ status: 'denied', subject: 'Read(.env)' });
    await expect(arm(site, chat, { command: 'tail -f .env' })).rejects.toThrow(
      'Read(.env) is forbidden',
    );
    expect(chat.view.watches).toEqual([]);
  });

  it('for a rule that comes while the command runs', async () => {
    const { site, chat } = await begin();
    await arm(site, chat);
    await until(() => pidsOf(site)[0]);
    site.settings['quipu.permissions'] = { deny: ['Read(app.log)'] };
    feed(site, 'hunter2');

    expect(await endOf(chat)).toContain('Read(app.log) is forbidden');
    await until(() => !isAlive(pidsOf(site)[0]));
    expect(JSON.stringify(await site.records())).not.toContain('hunter2');
  });

  it('for a denied file that a pattern comes to name', async () => {
    const { site, chat } = await begin();
    mkdirSync(site.file('conf'));
    writeFileSync(site.file('conf/a.txt'), 'plain\n');
    await arm(site, chat, { command: 'cat conf/*', fireOn: 'change', everySeconds: 1 });
    await until(() => outputsOf(site)[0]);
    writeFileSync(site.file('conf/server.pem'), 'hunter2\n');

    expect(await endOf(chat)).toContain('server.pem');
    expect(JSON.stringify(await site.records())).not.toContain('hunter2');
  });
});

describe('an agent', () => {
  it('lists, replaces and ends its watches unasked, but not the owner’s', async () => {
    const { site, chat } = await begin();
    await arm(site, chat, { name: 'mine', command: 'sleep 600' });
    await useTool(chat, 'watch', { name: 'log', command: TAIL });
    await until(() => pidsOf(site)[0]);
    await useTool(chat, 'watch', { name: 'log', command: TAIL, once: true });
    await until(() => pidsOf(site)[1]);
    expect(pidsOf(site).map(isAlive)).toEqual([false, true]);
    site.settings['quipu.permissions'] = {};

    expect(JSON.parse((await useTool(chat, 'list-watches')).output).watches).toMatchObject([
      { name: 'mine', armedBy: 'the user', firesLeft: 20 },
      { name: 'log', armedBy: 'you', firesLeft: 1, command: TAIL },
    ]);
    expect((await useTool(chat, 'unwatch', { name: 'mine' })).output).toContain('only the user');
    const taken = await useTool(chat, 'watch', { name: 'mine', command: 'true' });
    expect(taken.output).toContain('Choose another name');
    expect(await useTool(chat, 'unwatch', { name: 'log' })).toMatchObject({ status: 'completed' });
    expect(pidsOf(site).map(isAlive)).toEqual([false, false]);
    expect(chat.view.watches).toMatchObject([{ name: 'mine' }]);
  });

  it('is told when its watch runs out with nothing to report', async () => {
    const { site, chat } = await begin();
    await useTool(chat, 'watch', { name: 'log', command: TAIL, lifetimeSeconds: 600 });
    await until(() => pidsOf(site)[0]);
    sleepThrough(600);

    const [report] = await until(() => firedTurns(site)[0]);
    expect(report).toMatchObject({ fires: [{ output: '' }], ended: 'its lifetime is over.' });
  });

  it('is told when the command exits well, and no line has matched', async () => {
    const { site, chat } = await begin();
    await chat.send(watchStep({ command: 'echo fine', pattern: 'ready' }));

    const [report] = await until(() => firedTurns(site)[0]);
    expect(report.ended).toContain('exit code was 0');
  });

  it('is not woken for a watch that ran out while the room was closed', async () => {
    const { site, chat } = await begin();
    await useTool(chat, 'watch', { name: 'log', command: TAIL, lifetimeSeconds: 600 });
    await until(() => pidsOf(site)[0]);
    await chat.room.close();
    sleepThrough(600);

    const again = await Chat.watch(await site.join(), chat.scope);
    expect(await endOf(again)).toBe('its lifetime is over.');
    expect((await site.records()).filter(({ verb }) => verb === 'watch.fired')).toEqual([]);
    expect(pidsOf(site)).toHaveLength(1);
  });

  it('is told what is wrong with an order, before the owner is asked', async () => {
    const { chat } = await begin({});
    const cases: [object, string][] = [
      [{ name: 'two words' }, '"name"'],
      [{ command: ' ' }, 'must not be blank'],
      [{ fireOn: 'match' }, 'needs a pattern'],
      [{ fireOn: 'exit', pattern: 'x' }, 'only with "match"'],
      [{ pattern: '(' }, 'Unterminated group'],
      [{ maxFires: 0 }, '"maxFires"'],
      [{ lifetimeSeconds: 1e9 }, '"lifetimeSeconds"'],
      [{ everySeconds: 7200 }, 'longer lifetime'],
    ];
    for (const [input, cause] of cases) {
      const row = await useTool(chat, 'watch', { name: 'w', command: 'touch ran', ...input });
      expect(row).toMatchObject({ status: 'failed', output: expect.stringContaining(cause) });
    }
    expect((await useTool(chat, 'unwatch', { name: 'w' })).output).toContain('There is no watch');
  });

  it('cannot go on arming watches from fired turns, until the owner writes', async () => {
    const { site, chat } = await begin();
    site.settings['quipu.loopGuardTurns'] = 2;
    const inner = watchStep({ name: 'inner', command: 'sleep 600' });
    await arm(site, chat, { prompt: inner });
    for (const turns of [1, 2, 3]) {
      feed(site, 'tick');
      await until(() => chat.endings.length === turns);
    }

    const calls = chat.tools.filter(({ call }) => call.kind === 'other');
    expect(calls.map(({ status }) => status)).toEqual(['completed', 'completed', 'failed']);
    expect(calls[2].output).toContain('until the user writes');
    await chat.ask('say Go on.');
    feed(site, 'tick');
    await until(() => chat.endings.length === 5);
    expect(chat.tools.at(-1).status).toBe('completed');
  });

  it('cannot chain watches deeper than the loop guard', async () => {
    const { site, chat } = await begin();
    site.settings['quipu.loopGuardTurns'] = 2;
    const link = (name: string, prompt?: string) =>
      watchStep({ name, command: `echo ${name} >> chain`, fireOn: 'exit', prompt });
    await chat.send(link('a', link('b', link('c'))));

    await until(() => chat.endings.length === 3);
    await quiet(chat);
    expect(readFileSync(site.file('chain'), 'utf8')).toBe('a\nb\n');
  });
});

it('a conversation has at most ten watches, and an archived one has none', async () => {
  const { site, chat } = await begin();
  for (let number = 1; number <= 10; number++) {
    await arm(site, chat, { name: `w${number}`, command: 'sleep 600' });
  }
  const another = () => arm(site, chat, { command: 'touch ran' });

  await expect(another()).rejects.toThrow('can have 10 watches');
  await chat.room.run({ type: 'archive', scope: chat.scope, isArchived: true });
  await expect(another()).rejects.toThrow('is archived');
  expect(existsSync(site.file('ran'))).toBe(false);
});
