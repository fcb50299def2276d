import { expect, test } from 'vitest';
import { prepareRealAgent, REAL_TYPES } from '../support/real-agents/prepare';
import { realSite } from '../support/real-agents/site';
import { rewind } from '../support/rewind';
import { Chat } from '../support/room';

/** Each vendor hands over once, and takes over once. */
const PAIRS = REAL_TYPES.map((type, index) => [type, REAL_TYPES[(index + 1) % REAL_TYPES.length]]);

test.each(PAIRS)('%s forgets what is rewound, and hands the rest to %s', async (type, nextType) => {
  const { site, model, tools } = await realSite(type);
  const next = await prepareRealAgent(nextType, { folder: site.folder });
  site.settings['quipu.agentServers'] = next.settings['quipu.agentServers'];
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  const chat = await site.chat();
  const { room, scope } = chat;
  // The results are words that no prompt and no command holds.
  await chat.ask(model.script('Remember the heron', tools.shell('printf %s%s kept otter')));
  const { turn } = await chat.ask(
    model.script('Add a weasel', tools.shell('printf %s%s lost vole')),
  );
  expect(model.request).toContain('lostvole');

  await rewind(chat, { before: turn });
  const earlier = model.received.length;
  expect(await chat.ask(model.script('Name the animals'))).toMatchObject({ outcome: 'replied' });

  // Some agents also ask the model for a title, with only the start of the prompt.
  const requests = model.received.slice(earlier);
  expect(requests.filter((body) => /weasel|lostvole/.test(body))).toEqual([]);
  expect(model.request).toContain('Remember the heron');
  expect(model.request).toContain('keptotter');

  const handed = await room.run({ type: 'handOver', scope, agentType: nextType });
  const taken = await Chat.watch(room, handed.scope);
  expect(await taken.ask(next.model.script('Go on'))).toMatchObject({ outcome: 'replied' });

  expect(next.model.request).toContain('Remember the heron');
  expect(next.model.request).toContain('keptotter');
  expect(next.model.wasEverSent('weasel')).toBe(false);
});
