import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Identity } from '../../src/ledger/identity';
import { Ledger } from '../../src/ledger/ledger';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import { OWNER } from '../../src/room/authors';
import { isAlive } from '../support/alive';
import { Chat, Site, until } from '../support/room';
import { DIST, tempFolder } from '../support/sandbox';
import { Member } from '../support/team';
import { arm, endOf, feed, fire, firedTurns, outputsOf, pidsOf, TAIL } from '../support/watches';

async function armed(order = {}, ...flags: string[]) {
  const site = new Site(...flags);
  const chat = await site.chat();
  const watch = await arm(site, chat, order);
  await until(() => pidsOf(site)[0]);
  return { site, chat, watch, agent: new Member(chat.room, chat.view.agents[0].id) };
}

/** Empties the log first, since a new `tail` would print it again. */
async function reopen(site: Site, { scope }: Chat, kind: 'window' | 'command' = 'window') {
  writeFileSync(site.file('app.log'), '');
  return Chat.watch(await site.join(kind), scope);
}

type Armed = Awaited<ReturnType<typeof armed>>;

describe('a watch ends, with its process and its waiting fires,', () => {
  const ways: Record<string, (given: Armed) => Promise<unknown>> = {
    'it was cancelled': ({ chat: { room, scope }, watch }) =>
      room.run({ type: 'cancelWatch', scope, watch }),
    'the conversation was archived': ({ chat: { room, scope } }) =>
      room.run({ type: 'archive', scope, isArchived: true }),
    'its agent was deactivated': ({ agent }) => agent.run('deactivateAgent'),
    'its agent was removed': ({ agent }) => agent.run('removeAgent'),
    'its agent works in another folder now': ({ site, agent }) => {
      mkdirSync(site.file('api'));
      return agent.edit({ folder: 'api' });
    },
  };

  it.each(Object.keys(ways))('when %s', async (reason) => {
    const given = await armed();
    const { site, chat } = given;
    const turn = await chat.send('until go');
    await fire(site, chat, 'too late');

    await ways[reason](given);
    writeFileSync(site.file('go'), '');

    expect(await endOf(chat)).toBe(`${reason}.`);
    await chat.ending(turn);
    await until(() => !isAlive(pidsOf(site)[0]) && chat.view.watches.length === 0);
    await chat.room.close();
    const verbs = (await site.records()).map(({ verb }) => verb);
    expect(verbs.filter((verb) => verb === 'turn.prompted')).toHaveLength(1);
  });
});

it('Stop and closing the agent leave a watch armed, and a fire starts the agent', async () => {
  const { site, chat } = await armed();
  const turn = await chat.send('say Waiting.', 'wait');
  await until(() => chat.story.includes('reply: Waiting.'));
  await chat.stop();
  await chat.ending(turn);
  await chat.room.run({ type: 'closeAgent', scope: chat.scope, place: 'panel' });

  feed(site, 'wake up');
  await expect.poll(() => outputsOf(site)).toEqual(['wake up']);
});

it('a fire waits for an agent that cannot start', async () => {
  const { site, chat } = await armed({}, '--signed-out');
  await fire(site, chat, 'kept');
  await until(() => chat.status.agent.state === 'blocked');

  await chat.room.run({ type: 'signIn', scope: chat.scope, method: 'token' });
  await expect.poll(() => outputsOf(site)).toEqual(['kept']);
});

describe('a rewind', () => {
  /** The agent is left closed with a fire that waits, since no turn may run during a rewind. */
  async function withWaitingFire(site: Site, chat: Chat) {
    await chat.send('say Busy.', 'wait');
    await until(() => chat.story.includes('reply: Busy.'));
    await fire(site, chat, 'rewound output');
    await chat.room.run({ type: 'closeAgent', scope: chat.scope, place: 'panel' });
    await until(() => chat.status.activity === 'idle');
  }

  function rewind({ room, scope }: Chat, before: string) {
    return room.run({ type: 'rewind', scope, point: { before }, what: 'conversation' });
  }

  it('ends the watch that the rewound part armed, and the agent hears nothing of it', async () => {
    const site = new Site();
    const chat = await site.chat();
    await chat.ask('say Kept.');
    const { turn } = await chat.ask('say Gone.');
    await arm(site, chat, { prompt: 'say rewound prompt' });
    await withWaitingFire(site, chat);
    const before = site.prompts.length;

    await rewind(chat, turn);
    await chat.ask('say After.');

    expect(await endOf(chat)).toContain('rewound');
    await until(() => !isAlive(pidsOf(site)[0]));
    await chat.ask('say Last.');
    expect(JSON.stringify(site.prompts.slice(before))).not.toMatch(/rewound|app\.log/);
  });

  it('keeps an earlier watch, without the fires that it has rewound', async () => {
    const { site, chat } = await armed();
    const { turn } = await chat.ask('say Gone.');
    await withWaitingFire(site, chat);

    await rewind(chat, turn);
    feed(site, 'new output');

    await expect.poll(() => outputsOf(site)).toEqual(['new output']);
  });
});

describe('after a restart', () => {
  it('a window runs it on, with its count and lifetime, and brings the fire that waited', async () => {
    const { site, chat } = await armed({ maxFires: 2 });
    await chat.send('wait');
    await fire(site, chat, 'before');
    const [{ expiresAt }] = chat.view.watches;
    await chat.room.close();
    expect(pidsOf(site).map(isAlive)).toEqual([false]);

    const again = await reopen(site, chat);
    await expect.poll(() => outputsOf(site)).toEqual(['before']);
    expect(again.view.watches).toMatchObject([{ fireCount: 1, expiresAt }]);
    feed(site, 'after');

    expect(await endOf(again)).toContain('fire limit');
    await expect.poll(() => firedTurns(site)[1]).toMatchObject([{ fires: [{ count: 2 }] }]);
  });

  it('a passing command runs none, and whoever takes over from it does', async () => {
    const { site, chat } = await armed();
    await chat.send('wait');
    await fire(site, chat, 'before');
    await chat.room.close();

    const passing = await reopen(site, chat, 'command');
    await arm(site, passing, { name: 'second' });
    await passing.ask('say Only this.');
    await site.join('server');
    expect([pidsOf(site).length, outputsOf(site)]).toEqual([1, []]);
    await passing.room.close();

    await until(() => pidsOf(site).length === 3);
    await expect.poll(() => outputsOf(site)).toEqual(['before']);
  });

  it('output that is the same is no change', async () => {
    const command = 'echo same; echo $$ >> pids';
    const { site, chat } = await armed({ command, fireOn: 'change', everySeconds: 1 });
    await until(() => chat.endings[0]);
    await chat.room.close();
    const runs = pidsOf(site).length;

    const again = await reopen(site, chat);
    await until(() => pidsOf(site).length >= runs + 2);
    expect(again.view.watches).toMatchObject([{ fireCount: 1 }]);
  });

  it('a command that is denied by now does not run', async () => {
    const { site, chat } = await armed();
    await chat.room.close();
    site.settings['quipu.permissions'] = { deny: ['Bash(tail *)'] };

    expect(await endOf(await reopen(site, chat))).toContain('the rules now deny');
    expect(pidsOf(site)).toHaveLength(1);
  });

  it('a command that was erased runs neither as it was nor as what is left', async () => {
    const { site, chat } = await armed({ command: `: hunter2; ${TAIL}` });
    await chat.room.run({ type: 'erase', target: { text: 'hunter2' }, place: 'panel' });
    expect(pidsOf(site).map(isAlive)).toEqual([false]);
    await chat.room.close();

    const again = await reopen(site, chat);
    await again.room.run({ type: 'launch' });
    expect(again.story[0]).toContain('[erased]');
    expect([again.view.watches, pidsOf(site).length]).toEqual([[], 1]);
  });

  it('another home’s records neither arm a watch nor end one', async () => {
    const { site, chat, watch } = await armed();
    await chat.room.close();
    const own = (await site.records()).find((record) => record.verb === 'watch.armed');
    const store = await openSqliteStore({
      directory: site.ledgerFolder,
      dist: DIST,
      log: site.log,
    });
    const stranger = new Ledger(store, await Identity.load(tempFolder()));
    const draft = { author: OWNER, channel: chat.scope, causes: [] };
    const patch = { ...own.patch, name: 'theirs' };
    stranger.append({ ...draft, artifact: 'watch:theirs', verb: 'watch.armed', patch });
    stranger.append({ ...draft, artifact: watch, verb: 'watch.closed', patch: { name: 'log' } });
    await stranger.close();

    const again = await reopen(site, chat);
    await until(() => pidsOf(site)[1]);
    expect(again.view.watches).toMatchObject([{ name: 'log' }]);
  });
});

it('an imported watch stays history, even in its own folder and under its own key', async () => {
  const { site, chat } = await armed();
  await chat.send('wait');
  await fire(site, chat, 'exported');
  await chat.room.close();
  const file = site.file('ledger.jsonl');
  const lines = (await site.records()).map((each) => JSON.stringify({ ...each, seq: undefined }));
  writeFileSync(file, lines.join('\n'));
  rmSync(site.ledgerFolder, { recursive: true });

  const importer = await site.join();
  await importer.run({ type: 'importLedger', id: 'import', file });
  await importer.close();
  const again = await reopen(site, chat);
  await again.room.run({ type: 'launch' });

  expect(again.story[0]).toContain('"log" is armed');
  expect([again.view.watches, pidsOf(site).length, outputsOf(site)]).toEqual([[], 1, []]);
});

it('a crash leaves no process behind, and the watch goes on in the next holder', async () => {
  const site = new Site('--tools');
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  writeFileSync(site.file('app.log'), '');
  const holder = site.sendElsewhere(`tool watch ${JSON.stringify({ name: 'log', command: TAIL })}`);
  const pid = await until(() => pidsOf(site)[0]);

  holder.kill('SIGKILL');
  await until(() => !isAlive(pid));
  await site.join();
  feed(site, 'still watched');

  await expect.poll(() => outputsOf(site)).toEqual(['still watched']);
});
