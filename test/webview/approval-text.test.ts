import { expect, test } from 'vitest';
import { requestText } from '../../src/extension/approvals/approval-text';
import type { Call } from '../../src/ledger/call';

const textOf = (call: Call, id = 'call:1'): string =>
  requestText('Codex', { id, scope: 'scope', call, time: 0 }, '/project');
const shell = (command: string, cwd?: string): Call => ({ kind: 'shell', command, cwd });

test.each([
  ['ls\nrm -rf x', 'ls⏎rm -rf x'],
  ['rm x\rls', 'rm x⟨U+000D⟩ls'],
  ['a\u2066b\u200bc\u00a0d\u2028e', 'a⟨U+2066⟩b⟨U+200B⟩c⟨U+00A0⟩d⟨U+2028⟩e'],
  ['tag\u{e0041} filler\u3164', 'tag⟨U+E0041⟩ filler⟨U+3164⟩'],
  ['echo héllo 日本語', 'echo héllo 日本語'],
])('nothing is hidden in %j', (command, shown) => {
  expect(textOf(shell(command))).toContain(`Bash(${shown})`);
});

test('right-to-left letters cannot reorder the call', () => {
  expect(textOf(shell('cp א ב'))).toContain('\u202dBash(cp א ב)\u202c');
});

test('no link survives, not even one made with the brackets of the call', () => {
  const call: Call = { kind: 'other', name: '[Allow]', input: 'command:workbench.action.quit' };
  expect(textOf(call)).not.toContain('](');
});

test('a working directory is named unless it is the folder', () => {
  expect(textOf(shell('make', '/project'))).toMatch(/\): Bash\(make\)$/);
  expect(textOf(shell('make', '/etc'))).toMatch(/\): in \/etc, Bash\(make\)$/);
});

test('the text differs between equal calls, and never for one request', () => {
  expect(textOf(shell('ls'), 'call:1')).not.toBe(textOf(shell('ls'), 'call:2'));
  expect(textOf(shell('ls'), 'call:1')).toBe(textOf(shell('ls'), 'call:1'));
});

test('a call that marks make too long says so, within what VS Code shows', () => {
  const text = textOf(shell('\u0001'.repeat(100)));
  expect(text).toContain('too long to show whole');
  expect(text.length).toBeLessThan(1000);
});
