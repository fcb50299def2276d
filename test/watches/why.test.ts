import { expect, test } from 'vitest';
import { put } from '../support/files';
import { Site, until } from '../support/room';
import { arm, feed, TAIL } from '../support/watches';

test('"why?" leads from a line that a fired turn wrote to the fire and its watch', async () => {
  const site = new Site();
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  const chat = await site.chat();
  const watch = await arm(site, chat, { prompt: put('notes.txt', 'hello\n') });
  feed(site, 'disk full');
  await until(() => chat.endings[0]);

  const { steps } = await chat.room.run({ type: 'whyLine', file: site.file('notes.txt'), line: 1 });

  expect(steps.filter(({ kind }) => kind === 'prompt')).toMatchObject([
    { sentence: 'Watch "log" fired:', quote: expect.stringContaining('disk full') },
    { sentence: 'You had armed the watch "log":', quote: TAIL, row: { id: watch } },
  ]);
});
