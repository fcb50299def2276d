import { expect, test } from 'vitest';
import { panelMessageSchema } from '../../src/webview/protocol';

test.each([
  { type: 'shortcut', shortcut: 'workbench.action.terminal.new' },
  { type: 'request', id: 1, request: { type: 'newConversation' } },
  { type: 'request', id: 1, request: { type: 'send', scope: 's', text: 42 } },
  'ready',
])('the host refuses %j', (message) => {
  expect(panelMessageSchema.safeParse(message).success).toBe(false);
});

test('a panel can name neither a program nor the place of its answer', () => {
  const parse = (request: object): unknown =>
    panelMessageSchema.parse({ type: 'request', id: 1, request });
  const signIn = { type: 'signIn', scope: 's', method: 'm' };
  const settle = { type: 'settle', scope: 's', approval: 'a', decision: 'allow' };

  expect(parse({ ...signIn, terminal: { command: 'sh' } })).toHaveProperty('request', signIn);
  expect(parse({ ...settle, place: 'terminal' })).toHaveProperty('request', settle);
});
