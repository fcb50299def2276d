import path from 'node:path';
import { expect, it } from 'vitest';
import type { Call } from '../../src/ledger/call';
import { classify } from '../../src/policy/classify';

const folder = path.resolve('/work/app');
const at = (file: string) => path.resolve(folder, file);

it.each<[Call, string]>([
  [{ kind: 'read', paths: [at('a.txt')] }, 'allow'],
  [{ kind: 'read', paths: [at('..dots')] }, 'allow'],
  [{ kind: 'read', paths: [at('../app-secrets/a.txt')] }, 'ask'],
  [{ kind: 'read', paths: [at('a.txt'), at('../b.txt')] }, 'ask'],
  [{ kind: 'read', paths: [] }, 'ask'],
  [{ kind: 'search', paths: [folder], pattern: 'x', glob: '**/*.ts' }, 'allow'],
  [{ kind: 'search', paths: [folder], glob: '../**' }, 'ask'],
  [{ kind: 'search', paths: [folder], glob: '{src,/etc}/*' }, 'ask'],
  [{ kind: 'internal', name: 'ToolSearch' }, 'allow'],
  [{ kind: 'shell', command: 'ls' }, 'ask'],
  [{ kind: 'edit', paths: [at('a.txt')], diffs: [] }, 'ask'],
  [{ kind: 'fetch', url: 'https://example.com' }, 'ask'],
  [{ kind: 'other', name: 'mcp__web__ping', input: '{}' }, 'ask'],
])('%j: %s', (call, verdict) => {
  expect(classify(call, { folder, realPath: path.resolve }).verdict).toBe(verdict);
});
