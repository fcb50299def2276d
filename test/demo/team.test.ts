import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { Site, until, type Chat } from '../support/room';
import { Member } from '../support/team';

/** A demo agent, beside one of another type that it must leave alone. */
async function demoTeam() {
  const site = new Site();
  const room = await site.open();
  await Member.add(room, 'Real');
  const demo = await Member.add(room, 'Demo', { type: 'demo', options: '--model instant' });
  return { site, room, demo, chat: await demo.start() };
}

function callsOf(chat: Chat): string[] {
  return chat.tools.map(({ call, status }) => `${'name' in call && call.name} ${status}`);
}

it('/team adds a colleague, who answers once, and finds it again the next time', async () => {
  const { site, room, demo, chat } = await demoTeam();
  const model = expect.objectContaining({ id: 'model', current: 'instant' });
  expect(chat.status.agent).toMatchObject({
    controls: { pickers: expect.arrayContaining([model]) },
  });

  await chat.send('/team');
  await chat.settle(await chat.request(), 'allow');
  await until(() => chat.endings[1]);
  expect(callsOf(chat)).toEqual([
    'mcp__quipu__list-agents completed',
    'mcp__quipu__create-agent completed',
    'mcp__quipu__set-status completed',
    'mcp__quipu__send-message completed',
    'mcp__quipu__set-status completed',
  ]);
  expect(chat.story.at(-2)).toContain('My colleague has answered');
  await expect.poll(() => demo.view.status ?? '').toBe('');

  await chat.send('/team');
  await until(() => chat.endings[3]);
  expect(chat.view.agents.map(({ name }) => name)).toEqual(['Real', 'Demo', 'Demo colleague']);
  const colleague = await new Member(room, chat.view.agents[2].id).chat();
  await until(() => colleague.endings[1]);
  expect(callsOf(colleague)).toEqual(Array(2).fill('mcp__quipu__send-message completed'));
  expect(site.pids).toEqual([]);
});

it('/team ends when the colleague is denied', async () => {
  const { chat } = await demoTeam();
  const turn = await chat.send('/team');
  await chat.settle(await chat.request(), 'deny');
  await chat.ending(turn);

  expect(chat.story.at(-2)).toContain('`create-agent` was denied');
  expect(chat.view.agents).toHaveLength(2);
});

it('/team goes on when the colleague is allowed only after a restart', async () => {
  const { site, room, demo, chat: before } = await demoTeam();
  await before.send('/team');
  await before.request();
  await room.close();

  const chat = await new Member(await site.open(), demo.id).chat();
  await chat.settle(await chat.request(), 'allow');
  await expect.poll(() => chat.story.at(-2)).toContain('My colleague has answered');
});

it('/conflict leaves two drafts of one line, and can be played again', async () => {
  const { site, room, chat } = await demoTeam();
  site.settings['quipu.permissions'] = { preset: 'bypass' };

  for (const lastTurn of [1, 3]) {
    await chat.send('/conflict');
    await until(() => chat.endings[lastTurn]);
    const { id, path: file, drafts } = await until(() => chat.view.conflicts[0]);
    expect(drafts.map(({ text }) => text).sort()).toEqual([
      'We meet at eight, after the film.\n',
      'We meet at six, before the film.\n',
    ]);

    await room.run({ type: 'resolveConflict', conflict: id, path: file, choice: { draft: 'B' } });
    await expect.poll(() => chat.view.conflicts).toEqual([]);
  }
});

it('/conflict leaves a file of that name alone if the demo did not write it', async () => {
  const { site, chat } = await demoTeam();
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  const file = path.join(site.folder, 'quipu-demo-conflict.md');
  writeFileSync(file, 'Mine.\n');

  await chat.ending(await chat.send('/conflict'));

  expect(chat.story.at(-2)).toContain('I will leave it alone');
  expect(readFileSync(file, 'utf8')).toBe('Mine.\n');
});
