import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { RealType } from '../support/real-agents/prepare';
import { realSite } from '../support/real-agents/site';
import { until } from '../support/room';

// OpenCode is never signed out: it falls back on a hosted model.
const OFFERS: { type: RealType; id: string; argsEnd?: string }[] = [
  { type: 'claude', id: 'claude-ai-login', argsEnd: '--claudeai' },
  { type: 'codex', id: 'api-key' },
  { type: 'gemini', id: 'oauth-personal' },
  { type: 'copilot', id: 'copilot-login', argsEnd: 'login' },
];

test.each(OFFERS)('$type, signed out, offers $id', async ({ type, id, argsEnd }) => {
  const { site } = await realSite(type, { isSignedIn: false });
  const chat = await site.chat();

  expect(await chat.ask('Say hello')).toMatchObject({ outcome: 'failed' });

  const obstacle = await until(() => {
    const { agent } = chat.status;
    return agent.state === 'blocked' ? agent.obstacle : undefined;
  });
  expect(obstacle).toMatchObject({ kind: 'signedOut' });
  const method = 'methods' in obstacle && obstacle.methods.find((offer) => offer.id === id);
  expect(method).toBeTruthy();
  const { terminal } = method || {};
  expect(terminal?.args.at(-1)).toBe(argsEnd);
  expect(terminal === undefined || existsSync(terminal.command)).toBe(true);
});
