import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyReport } from '../../src/agents/turn/report';
import { claude } from '../../src/agents/types/claude';
import { generic } from '../../src/agents/types/generic';
import { describeCall } from '../../src/ledger/call-name';

const folder = path.resolve('/work/app');

test.each([
  [
    generic,
    { kind: 'execute', input: { command: 'git', args: ['add', 'a b'] } },
    "Bash(git add 'a b')",
  ],
  [
    generic,
    { kind: 'edit', input: { path: 'a', text: 'x' } },
    'Edit(a: edit {"path":"a","text":"x"})',
  ],
  [generic, { kind: 'read', locations: ['a'], input: { paths: ['a', 'b'] } }, 'Read(a, b)'],
  [
    claude,
    { name: 'Bash', input: { command: 'ls', dangerouslyDisableSandbox: true } },
    'Unsandboxed Bash(ls)',
  ],
])('a name tells all that decides the effect: %#', (type, report, name) => {
  const call = type.nameCall({ ...emptyReport('1'), ...report }, folder);

  expect(describeCall(call, folder)).toBe(name);
});
