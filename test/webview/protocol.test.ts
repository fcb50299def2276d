import { expect, test } from 'vitest';
import { commandFromPanel } from '../../src/extension/panel/requests/command';
import { panelMessageSchema } from '../../src/webview/protocol';

test.each([
  { type: 'shortcut', shortcut: 'workbench.action.terminal.new' },
  { type: 'request', id: 1, request: { type: 'newConversation' } },
  { type: 'request', id: 1, request: { type: 'revokeRule', scope: 's', id: 'r' } },
  'ready',
])('the host refuses %j', (message) => {
  expect(panelMessageSchema.safeParse(message).success).toBe(false);
});

test('the room gets no malformed command from a panel', () => {
  expect(() => commandFromPanel({ type: 'send', scope: 's', text: 42 })).toThrow('expected string');
});

test('a panel can name neither a sign-in program nor the place of its answer', () => {
  const signIn = { type: 'signIn', scope: 's', method: 'm' };
  const settle = { type: 'settle', approval: 'a', decision: 'allow' };

  expect(commandFromPanel({ ...signIn, terminal: { command: 'sh' } })).toEqual(signIn);
  expect(commandFromPanel({ ...settle, place: 'terminal' })).toEqual({ ...settle, place: 'panel' });
});
