import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Site } from '../support/room';

it('the demo agent obeys its pickers, runs its slash command and reports usage', async () => {
  const site = new Site();
  site.settings['quipu.defaultAgentType'] = 'demo';
  const chat = await site.chat();
  for (const [picker, value] of Object.entries({ mode: 'plan', model: 'instant', effort: 'low' })) {
    await chat.room.run({ type: 'choose', scope: chat.scope, picker, value });
  }

  await chat.ask('Go');
  expect(chat.rows.map(({ kind }) => kind)).toEqual([
    'message',
    'reply',
    'plan',
    'reply',
    'ending',
  ]);
  expect(readdirSync(site.folder)).toEqual([]);

  await chat.ask('/status');
  expect(chat.story.at(-2)).toMatch(/Plan\n.*Instant script\n.*Low\n.*Words so far:\*\* \d+$/);
  const commands = [{ name: 'status' }, { name: 'team' }, { name: 'conflict' }];
  expect(chat.status.agent).toMatchObject({ controls: { commands } });
  const used = chat.changes.flatMap((change) => (change.type === 'usage' ? change.usage.used : []));
  expect(used.at(-1)).toBeGreaterThan(used[0]);
});
