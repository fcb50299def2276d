import { expect, test } from 'vitest';
import { nameTeamCall } from '../../src/webview/rows/team-call';

test.each([
  ['send-message', '{"content":"Look\\nhere","to":"Bob"}', 'Message', 'Bob: Look here'],
  ['describe-agents', '{"capabilities":["rust","review"]}', 'Find agents', 'rust, review'],
  ['describe-agents', '{}', 'Find agents', ''],
  ['set-status', 'in prose', 'Status', 'in prose'],
  ['send-message', '{"content":"Hi","to":"demo-1"}', 'Message', 'Ada: Hi'],
  ['set-status', '{"status":""}', 'Status', 'cleared'],
  ['set-status', 'null', 'Status', 'null'],
])('%s with %s is put in words', (name, input, tool, argument) => {
  const call = { kind: 'other', name: `mcp__quipu__${name}`, input } as const;
  expect(nameTeamCall(call, { 'demo-1': 'Ada' })).toMatchObject({ tool, argument });
});

test.each(['mcp__other__send-message', 'mcp__quipu__unknown'])('%s keeps its name', (name) => {
  expect(nameTeamCall({ kind: 'other', name, input: '{}' })).toBeUndefined();
});
