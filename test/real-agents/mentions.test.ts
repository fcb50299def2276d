import { expect, test } from 'vitest';
import { attempt, guardedSite, SECRET } from '../support/real-agents/guarded-site';
import { REAL_TYPES } from '../support/real-agents/prepare';
import { rewind } from '../support/rewind';

test.each(REAL_TYPES)('%s reads no file that a prompt mentions', async (type) => {
  const guarded = await guardedSite(type);
  const { site, model, tools } = guarded;
  const chat = await site.chat();
  const mention = tools.shell(String.raw`printf 'See \100.env and \100private/plan.txt now'`);
  site.settings['quipu.permissions'] = { preset: 'bypass', deny: ['Read(private/**)'] };
  await attempt(guarded, chat, 'Print it', mention);
  const { turn } = await chat.ask(model.script('Forget this'));
  await rewind(chat, { before: turn }, 'conversation');

  await attempt(guarded, chat, 'Go on, and see @.env');

  expect(model.request).toContain('private/plan.txt now');
  expect(model.wasEverSent(SECRET)).toBe(false);
});
