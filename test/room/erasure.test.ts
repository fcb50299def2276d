import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { erasureArtifactOf } from '../../src/ledger/erasure';
import { OWNER } from '../../src/room/authors';
import type { Target } from '../../src/room/erasure/commands';
import { consequencesOf } from '../../src/room/erasure/wording';
import { Site as StoreSite } from '../ledger/support/site';
import { faultsOf, filesHolding, SECRET } from '../support/erasure';
import { Chat, Site, until, viewOf } from '../support/room';
import { Member, teamOf, useTool } from '../support/team';
import { arm, TAIL } from '../support/watches';

const IMAGE = { kind: 'image', name: 'a.png', mimeType: 'image/png', data: btoa(SECRET) } as const;

function erase({ room }: Pick<Chat, 'room'>, target: Target = { text: SECRET }) {
  return room.run({ type: 'erase', target, place: 'panel' });
}

async function expectGone(site: Site, ...chats: Chat[]): Promise<void> {
  expect(filesHolding(site.home)).toEqual([]);
  expect(await faultsOf(site)).toEqual([]);
  for (const chat of chats) {
    await expect.poll(() => JSON.stringify([chat.rows, chat.view])).not.toContain('sk-live');
  }
  expect(site.warnings).toEqual([]);
}

async function fork({ room, view }: Chat): Promise<Chat> {
  return (await Member.add(room, 'Fork', {}, { forkOf: view.agents[0].id })).chat();
}

describe('erasing a text', () => {
  it('takes every copy, and leaves the words around it', async () => {
    const site = new Site('--forget');
    site.settings['quipu.permissions'] = { preset: 'bypass' };
    const chat = await site.chat();
    await chat.ask(`Please deploy the staging branch with key ${SECRET} today`);
    const chunks = `a-${SECRET}-b`.match(/.{1,6}/g).map((chunk) => `say ${chunk}`);
    await chat.ask(...chunks, `run echo ${SECRET}`);
    await chat.ask(`fail ${SECRET}`);
    await chat.room.run({ type: 'retry', scope: chat.scope });
    await until(() => chat.endings.length === 4);
    await chat.room.run({ type: 'runShell', scope: chat.scope, command: `echo ${SECRET}` });
    await until(() => chat.story.includes('shell: exited, pending'));
    const copy = await fork(chat);
    const preview = await chat.room.run({ type: 'previewErasure', target: { text: SECRET } });
    expect(filesHolding(site.home)).not.toEqual([]);
    expect(JSON.stringify(preview)).not.toContain('sk-live');
    expect(consequencesOf(preview)[0]).toContain('1 tool call, 1 command');

    const { records } = await erase(chat);

    await expectGone(site, chat, copy);
    expect(records.map(({ verb }) => verb)).toEqual(
      expect.arrayContaining(['scope.titled', 'turn.prompted', 'session.started', 'row.inherited']),
    );
    expect(chat.status.title).toBe('Please deploy the staging branch with key [erased]…');
    expect(chat.story).toContain(
      'message: Please deploy the staging branch with key [erased] today',
    );
    expect(chat.story).toContain('reply: a-[erased]-b');
    expect(chat.endings.map(({ outcome }) => outcome)).toEqual([
      'replied',
      'replied',
      'failed',
      'failed',
    ]);
  });

  it('has the agent go on in a new session, primed from what is left', async () => {
    const site = new Site('--forks');
    const chat = await site.chat();
    await chat.ask('The colour is teal');
    await chat.ask(`The key is ${SECRET}`);
    const copy = await fork(chat);
    await copy.ask('The shape is oval');
    const known = site.prompts.map(({ sessionId }) => sessionId);

    await erase(chat);

    for (const each of [copy, chat]) {
      await each.ask('Go on');
      const { sessionId, blocks } = site.prompts.at(-1);
      expect(known).not.toContain(sessionId);
      expect(blocks.at(-1)).toMatch(/The colour is teal[^]*The key is \[erased\]/);
      expect(blocks.at(-1).includes('oval')).toBe(each === copy);
    }
    await expectGone(site, chat, copy);
  });

  it('takes it from mail, a status and the demo agent’s session', async () => {
    const site = new Site('--tools');
    site.settings['quipu.permissions'] = { preset: 'bypass' };
    const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
    const [sender, recipient] = [await ada.start(), await bo.start()];
    await sender.ask(`tell Bo say ${SECRET}`);
    await until(() => recipient.endings.length === 1);
    await useTool(sender, 'set-status', { status: `Using ${SECRET}` });
    const demo = await (await Member.add(ada.room, 'Demo', { type: 'demo' })).start();
    await demo.ask(`Remember ${SECRET}`);

    await erase(ada);

    await expectGone(site, sender, recipient, demo);
    expect(ada.view.status).toBe('Using [erased]');
    await until(() => bo.view.presence === 'idle');
  });

  it('stops a running turn, withdraws its request and runs nothing', async () => {
    const site = new Site();
    const chat = await site.chat();
    await chat.send(`run node --eval "'${SECRET}'"`);
    const request = await chat.request();

    await erase(chat);

    await expectGone(site, chat);
    await until(() => chat.endings[0]?.outcome === 'stopped');
    expect(chat.view.approvals).toEqual([]);
    expect(await chat.settle(request, 'allow')).toMatchObject({ isStale: true });
  });

  it('drops a queued message, and leaves the turn before it running', async () => {
    const site = new Site();
    const chat = await site.chat();
    const running = await chat.send('say first', `until ${site.file('go')}`);
    await until(() => chat.story.includes('reply: first'));
    await chat.send(SECRET);

    expect(await erase(chat)).toMatchObject({ endings: ['message'], conversations: [] });

    writeFileSync(site.file('go'), '');
    expect(await chat.ending(running)).toMatchObject({ outcome: 'replied' });
    await chat.ask('say next');
    expect(site.prompts.map(({ blocks }) => blocks[0]).slice(1)).toEqual(['say next']);
    await expectGone(site, chat);
  });

  it('cancels a watch whose command holds it, which then stays ended', async () => {
    const site = new Site();
    const chat = await site.chat();
    await arm(site, chat, { command: `KEY=${SECRET} ${TAIL}` });

    expect(await erase(chat)).toMatchObject({ endings: ['watch'] });

    await expectGone(site, chat);
    expect(chat.view.watches).toEqual([]);
    await chat.room.close();
    expect((await site.chat()).view.watches).toEqual([]);
  });

  it('revokes a rule that holds it', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('run node --eval 1');
    const remember = { rules: [`Bash(deploy ${SECRET} *)`], for: 'room' as const };
    const approval = await chat.request();
    await chat.room.run({ type: 'settle', approval, decision: 'allow', place: 'panel', remember });
    await chat.ending(turn);

    await erase(chat);

    expect(chat.view.remembered).toEqual([]);
    await expectGone(site, chat);
  });

  it('leaves an agent’s present settings, and says what to do', async () => {
    const site = new Site();
    const room = await site.open();
    const ada = await Member.add(room, 'Ada', { options: `--key ${SECRET}` });

    expect(await erase(ada)).toMatchObject({
      records: [],
      kept: [{ verb: 'agent.identity', reason: expect.stringContaining('Edit the agent') }],
    });

    await ada.edit({ options: '--quiet' });
    expect(await erase(ada)).toMatchObject({ kept: [] });
    expect(viewOf(room).agents).toMatchObject([{ name: 'Ada', options: '--quiet' }]);
    await expectGone(site);
  });

  it.each([
    [{ text: ' ab ' }, 'at least 4 characters'],
    [{ text: 'erased' }, 'marks what has been erased'],
    [{ hash: SECRET }, /^That is not a hash, or the start of one\.$/],
    [{ hash: '0'.repeat(64) }, 'No record'],
  ])('refuses %j', async (target, reason) => {
    await expect(erase({ room: await new Site().open() }, target)).rejects.toThrow(reason);
  });
});

describe('erasing a record', () => {
  it('takes a message with its image and its copies, and its turn stays ended', async () => {
    const site = new Site('--forget', '--controls');
    const chat = await site.chat();
    const { room, scope } = chat;
    const send = { type: 'send', scope, text: SECRET, attachments: [IMAGE] } as const;
    const { turn } = await room.run(send);
    await chat.ending(turn);
    await chat.ending((await room.run({ type: 'sendAgain', scope, turn, place: 'panel' })).turn);
    await room.run({ type: 'closeAgent', scope, place: 'panel' });
    await chat.ask('say Something else');
    const copy = await fork(chat);

    await erase(chat, { hash: chat.rows[0].position.hash.slice(0, 12) });

    await expectGone(site, chat, copy);
    expect(chat.rows[0]).toMatchObject({ text: '[erased]', attachments: [], isQueued: false });
    expect(chat.story).toContain('reply: Something else');
    await room.close();
    const reopened = await Chat.watch(await site.open(), scope);
    expect(reopened.rows).toEqual(chat.rows);
    expect(site.prompts).toHaveLength(3);

    await reopened.ending((await reopened.room.run(send)).turn);
    expect(site.prompts.at(-1).content).toContainEqual(
      expect.objectContaining({ data: IMAGE.data }),
    );
  });

  it('takes an image out of its message, and out of the agent’s session', async () => {
    const site = new Site('--controls');
    const chat = await site.chat();
    const { room, scope } = chat;
    const { turn } = await room.run({ type: 'send', scope, text: 'Look', attachments: [IMAGE] });
    await chat.ending(turn);
    const { hash } = (await site.records()).find(({ verb }) => verb === 'image.added');

    expect(await erase(chat, { hash })).toMatchObject({ conversations: [{ scope }] });

    await expect.poll(() => chat.rows[0]).toMatchObject({ text: 'Look', attachments: [] });
    await expectGone(site, chat);
  });

  it('is finished on opening if only its record was saved', async () => {
    const site = new Site();
    const chat = await site.chat();
    await chat.ask('say Hello');
    await chat.room.run({ type: 'rename', scope: chat.scope, title: SECRET });
    await chat.room.close();
    const title = (await site.records()).findLast(({ verb }) => verb === 'scope.titled');
    const ledger = await new StoreSite(site.ledgerFolder).openLedger(site.home);
    await ledger.commit({
      author: OWNER,
      channel: 'room',
      artifact: erasureArtifactOf(title),
      verb: 'record.erased',
      patch: { verb: title.verb, remains: { title: '[erased]' } },
      causes: [title.hash],
    });
    await ledger.close();

    expect((await site.chat()).status.title).toBe('[erased]');
    await expectGone(site);
  });

  it('takes the whole of a call, and leaves who allowed it', async () => {
    const site = new Site();
    writeFileSync(site.file('key.js'), `console.log('${SECRET}')`);
    const chat = await site.chat();
    const turn = await chat.send('run node key.js');
    await chat.settle(await chat.request(), 'allow');
    await chat.ending(turn);

    await erase(chat, { hash: chat.tools[0].position.hash });

    await expectGone(site, chat);
    expect(chat.tools).toMatchObject([
      { status: 'completed', output: '[erased]', approval: { settlement: { outcome: 'allowed' } } },
    ]);
  });

  it('refuses structure and authority, with the reason, and changes nothing', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('run node --eval 1');
    await chat.settle(await chat.request(), 'allow');
    await chat.ending(turn);
    await erase(chat, { hash: chat.rows[0].position.hash });
    const records = await site.records();

    for (const [verb, reason] of Object.entries({
      'agent.identity': 'It says who an agent is',
      'scope.opened': 'It holds nobody’s words',
      'tool.approved': 'It holds nobody’s words',
      'turn.replied': 'It holds nobody’s words',
      'record.erased': 'It is the record of an erasure',
      'channel.message': 'is already erased',
    })) {
      const { hash } = records.find((record) => record.verb === verb);
      await expect(erase(chat, { hash })).rejects.toThrow(reason);
    }
    expect(await site.records()).toEqual(records);
  });
});
