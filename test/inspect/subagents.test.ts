import { renameSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Site } from '../support/room';
import { scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

async function setUp(type: string) {
  const site = new Site();
  site.settings['quipu.agentServers'] = { [type]: scriptedServer(site.agentState) };
  const room = await site.open();
  const ada = await Member.add(room, 'Ada', { type });
  return {
    chat: await ada.start(),
    subagents: async () => (await room.run({ type: 'inspectAgent', agent: ada.id })).subagents,
    /** By rename, so that the agent never reads it empty. */
    write(name: string, text = '') {
      writeFileSync(site.file('partial'), text);
      renameSync(site.file('partial'), site.file(name));
    },
  };
}

test('subagents are shown as reported, and discarded when the turn ends', async () => {
  const { chat, subagents, write } = await setUp('claude');
  expect(await subagents()).toEqual([]);

  const turn = await chat.send(
    'sneak true',
    'delegate first Explore Find the parser',
    'delegate second Plan Weigh a rewrite',
    'until end',
  );
  await expect
    .poll(subagents)
    .toMatchObject([{ kind: 'Explore', task: 'Find the parser', state: 'running' }]);
  write('first');
  write('second', 'fail');
  await expect.poll(subagents).toMatchObject([
    { kind: 'Explore', state: 'finished', endedAt: expect.any(Number) },
    { kind: 'Plan', task: 'Weigh a rewrite', state: 'failed' },
  ]);

  write('end');
  await chat.ending(turn);
  expect(await subagents()).toEqual([]);
});

test('only the latest twenty that have ended are kept', async () => {
  const { chat, subagents, write } = await setUp('claude');
  write('done');
  const quick = Array.from({ length: 22 }, (_, index) => `Task ${index + 1}`);

  await chat.send(...quick.map((task) => `delegate done Explore ${task}`), 'delegate no Plan Last');

  await expect
    .poll(async () => (await subagents()).map(({ task }) => task))
    .toEqual([...quick.slice(2), 'Last']);
});

test('a type that cannot report them has none to show, whatever its calls look like', async () => {
  const { chat, subagents, write } = await setUp('scripted');
  write('done');
  await chat.send('delegate done Explore Find the parser', 'wait');
  await expect.poll(() => chat.tools).toMatchObject([{ status: 'completed' }]);

  expect(await subagents()).toBeUndefined();
});
