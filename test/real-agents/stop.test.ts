import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { REPLY } from '../support/real-agents/model';
import { REAL_TYPES } from '../support/real-agents/prepare';
import { LONG_COMMAND, longCommands, realSite } from '../support/real-agents/site';

test.each(REAL_TYPES)('%s stops while it asks, and while a command runs', async (type) => {
  const { site, model, tools } = await realSite(type);
  site.settings['quipu.permissions'] = { ask: [`Bash(${LONG_COMMAND})`] };
  const chat = await site.chat();

  const asking = await chat.send(model.script('Make a file', tools.shell('touch made.txt')));
  await chat.request();
  await chat.stop();
  expect(await chat.ending(asking)).toMatchObject({ outcome: 'stopped' });
  expect(chat.view.approvals).toEqual([]);

  const running = await chat.send(model.script('Follow the notes', tools.shell(LONG_COMMAND)));
  await chat.settle(await chat.request(), 'allow');
  await expect.poll(() => longCommands(site)).toHaveLength(1);
  await chat.stop();
  expect(await chat.ending(running)).toMatchObject({ outcome: 'stopped' });
  await expect.poll(() => longCommands(site)).toEqual([]);

  await chat.ask(model.script('Say goodbye'));
  expect(chat.story.slice(-2)).toEqual([`reply: ${REPLY}`, 'ending: replied']);
  expect(model.shown).toContain('Make a file');
  expect(existsSync(site.file('made.txt'))).toBe(false);
  expect(site.warnings).toEqual([]);
});
