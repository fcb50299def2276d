import { describe, expect, it } from 'vitest';
import type { Target } from '../../src/room/erasure/commands';
import { exportOf, importInto } from '../data/support';
import { faultsOf, filesHolding, SECRET } from '../support/erasure';
import {
  agentNotes,
  answerOf,
  invalidate,
  notesIn,
  notingTeam,
  ownerNotes,
} from '../support/knowledge';
import { agentSaid, called, done, givePast, userSaid } from '../support/past-sessions';
import { liveReplies, nextBriefing, rewind } from '../support/rewind';
import { Chat, Site, until } from '../support/room';
import { teamOf, useTool } from '../support/team';
import { readTimeline } from '../support/timeline';
import { arm, feed, outputsOf } from '../support/watches';

function erase({ room }: Pick<Chat, 'room'>, target: Target = { text: SECRET }) {
  return room.run({ type: 'erase', target, place: 'panel' });
}

async function hashOf(site: Site, verb: string): Promise<string> {
  return (await site.records()).find((record) => record.verb === verb).hash;
}

/** From every byte and every view, and from another home that imports the ledger. */
async function expectGone(site: Site, ...chats: Chat[]): Promise<void> {
  const { room } = chats[0];
  const views = async () => [
    chats.map(({ rows, view }) => [rows, view]),
    await notesIn(room),
    await readTimeline(room),
  ];
  expect(filesHolding(site.home)).toEqual([]);
  expect(await faultsOf(site)).toEqual([]);
  await expect.poll(async () => JSON.stringify(await views())).not.toContain('sk-live');
  expect(site.warnings).toEqual([]);

  const other = new Site();
  await importInto(await other.open(), await exportOf(site));
  expect(await faultsOf(other)).toEqual([]);
}

describe('erasing a note', () => {
  it('by text takes its key too, and ends the session of each agent that was told', async () => {
    const { site, room, ada, bob } = await notingTeam();
    await bob.ask('say Before.');
    const root = await ownerNotes(room, `The key is ${SECRET}`, { key: SECRET });
    await ownerNotes(room, 'It works', { derivedFrom: [root] });
    await ada.ask('say Told.');

    expect(await erase(ada)).toMatchObject({ conversations: [{ scope: ada.scope }] });

    await expectGone(site, ada, bob);
    expect(await notesIn(room)).toMatchObject([
      { standing: 'erased' },
      { standing: 'live', parents: [root] },
    ]);
    expect(await nextBriefing(site, ada)).not.toContain('sk-live');
  });

  it('by text takes the reason why it is stale from whoever was told that', async () => {
    const { site, room, ada } = await notingTeam();
    const id = await ownerNotes(room, 'The port is 80');
    await ada.ask('say Told.');
    await invalidate(room, id, `See ${SECRET}`);
    await ada.ask('say Told again.');

    expect(await erase(ada)).toMatchObject({ conversations: [{ scope: ada.scope }] });

    await expectGone(site, ada);
    expect(await notesIn(room)).toMatchObject([{ standing: 'stale', body: 'The port is 80' }]);
  });

  it.each(['knowledge.append', 'tool.requested'])(
    'by its %s takes the call, an adopted copy and what agents have listed',
    async (verb) => {
      const { site, room, ada, bob } = await notingTeam();
      // The message names no secret, as when the agent has found it by itself.
      const id = await agentNotes(ada, SECRET, { key: 'database' });
      await erase(ada, { hash: ada.rows[0].position.hash });
      await answerOf(bob, 'list-notes');
      await bob.ask('say The database is up.');
      await room.run({ type: 'adoptNote', id });
      await ownerNotes(room, 'It is in the vault', { key: 'database' });

      await erase(ada, { hash: await hashOf(site, verb) });

      await expectGone(site, ada, bob);
      const standings = (await notesIn(room)).map(({ standing }) => standing);
      expect(standings).toEqual(['erased', 'erased', 'live']);
      expect(liveReplies(bob)).toContain('The database is up.');
    },
  );
});

it.each([
  ['status.set', 'set-status', { status: SECRET }],
  ['mail.sent', 'send-message', { to: 'Bo', content: `say ${SECRET}` }],
  ['watch.armed', 'watch', { name: 'log', command: `sleep 600 # ${SECRET}` }],
])('erasing a %s takes the call that made it', async (verb, tool, input) => {
  const site = new Site('--tools');
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  const [ada] = await teamOf(site, 'Ada', 'Bo');
  const chat = await ada.start();
  await useTool(chat, tool, input);

  const { records } = await erase(chat, { hash: await hashOf(site, verb) });

  expect(records.map((record) => record.verb)).toContain('tool.requested');
  await expect.poll(() => JSON.stringify(chat.tools)).not.toContain('sk-live');
});

describe('erasing a text', () => {
  it('takes it from a checkpoint and its rewind, and leaves the session alone', async () => {
    const site = new Site();
    const chat = await site.chat();
    const { room, scope } = chat;
    await chat.ask('say Ash');
    await room.run({ type: 'checkpoint', scope, name: `Got ${SECRET}` });
    await chat.ask('say Birch');
    await rewind(chat, { checkpoint: `Got ${SECRET}` }, 'conversation');
    await chat.ask('say Cedar');

    expect(await erase(chat)).toMatchObject({ conversations: [] });

    await expectGone(site, chat);
    expect(liveReplies(chat)).toEqual(['Ash', 'Cedar']);
    await rewind(chat, { checkpoint: 'Got [erased]' }, 'conversation');
    await expect.poll(() => liveReplies(chat)).toEqual(['Ash']);
  });

  it('leaves a rewind whose hashes happen to hold it', async () => {
    const site = new Site();
    const chat = await site.chat();
    await chat.ask('say Ash');
    await rewind(chat, { before: (await chat.ask('say Birch')).turn }, 'conversation');
    const { patch } = (await site.records()).find((each) => each.verb === 'frontier.rewind');

    expect(await erase(chat, { text: patch.from.hash.slice(20, 30) })).toMatchObject({
      records: [],
    });
  });

  it('takes it from a watch’s fires, a hand-over and its primer', async () => {
    const site = new Site();
    const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
    const chat = await ada.start();
    const { room, scope } = chat;
    await room.run({ type: 'runShell', scope, command: `echo ${SECRET}` });
    await until(() => chat.story.includes('shell: exited, pending'));
    await chat.ask('say Ash');
    await arm(site, chat, { prompt: `Look for ${SECRET}` });
    feed(site, `key=${SECRET}`);
    await until(() => outputsOf(site).length === 1 && chat.endings.length === 2);
    await until(() => chat.status.activity === 'idle');
    const handed = await room.run({ type: 'handOver', scope, agent: bo.id });
    const next = await Chat.watch(room, handed.scope);
    expect(await nextBriefing(site, next)).toContain(SECRET);

    await erase(chat);

    await expectGone(site, chat, next);
    expect(await nextBriefing(site, next)).toContain('"userRan":"echo [erased]"');
  });

  it('takes it from an imported session, which is not continued', async () => {
    const site = new Site('--lists');
    const replay = [userSaid(`Use ${SECRET}`), called({ rawInput: { key: SECRET } }, SECRET)];
    const past = { sessionId: 'past', cwd: site.folder, title: `About ${SECRET}` };
    givePast(site.agentState, [{ ...past, replay: [...replay, agentSaid('Ash')] }]);
    const room = await site.open();
    const { scope } = await done(room.run({ type: 'resumeSession', sessionId: 'past' }));
    const chat = await Chat.watch(room, scope);

    await erase(chat);

    await expectGone(site, chat);
    expect(await nextBriefing(site, chat)).toContain('Use [erased]');
    expect(site.prompts.at(-1).sessionId).not.toBe('past');
  });

  it('withdraws a request that has outlived its turn, so no stand-in is allowed', async () => {
    const site = new Site();
    const before = await site.chat();
    await before.send(`run node --eval "'${SECRET}'"`);
    const request = await before.request();
    await before.room.close();
    const chat = await site.chat();
    expect(chat.view.approvals).toHaveLength(1);

    await erase(chat);

    expect(chat.view.approvals).toEqual([]);
    expect(await chat.settle(request, 'allow')).toMatchObject({ isStale: true });
    await expectGone(site, chat);
  });

  it('takes it from what a third home’s erasure has left of a record', async () => {
    const [first, second, site] = [new Site(), new Site(), new Site()];
    const { scope, ...author } = await first.chat();
    await (await Chat.watch(author.room, scope)).ask(`say In Oslo, ${SECRET}`);
    const between = await second.open();
    await importInto(between, await exportOf(first));
    await erase({ room: between }, { text: 'Oslo' });
    const chat = await Chat.watch(await site.open(), scope);
    await importInto(chat.room, await exportOf(second));
    expect(filesHolding(site.home)).not.toEqual([]);

    await erase(chat);

    await expectGone(site, chat);
  });
});
