import path from 'node:path';
import { expect, test } from 'vitest';
import { slotAt } from '../../src/extension/rig-files/cursor';
import { faultOfName, fullName } from '../../src/extension/rig-files/names';
import { knotFile, strandDirOf } from '../../src/extension/rig-files/templates';
import { parseKnot } from '../../src/knot/format/knot';

const root = path.resolve('/project');
const place = { root, folder: path.join(root, 'rig'), userHome: path.resolve('/home') };

test.each([
  '',
  'a/b',
  "it's #1: [é]",
  '"x"',
  '~',
  'event:a:B',
  ' a',
  'true',
  'a --- b '.repeat(20) + 'c',
])('a new knot watches exactly the folder "%s"', (name) => {
  const folder = path.join(root, name);
  const strandDir = strandDirOf(place, folder);
  const { file, text } = knotFile(place, {
    loom: 'a-loom',
    name: '1.10',
    profile: 'no',
    strandDir,
  });

  expect(parseKnot(file, text, place)).toMatchObject({
    value: { id: '1.10', profile: 'no', strandFolder: folder },
    problems: [],
  });
});

test('a name gets its ending, and must be free and fit for a file', () => {
  expect([' docs ', 'docs-loom'].map((name) => fullName('loom', name))).toEqual([
    'docs-loom',
    'docs-loom',
  ]);
  expect(['rig', 'my'].map((name) => fullName('rig', name))).toEqual(['rig', 'my-rig']);
  expect(fullName('knot', 'plan.md')).toBe('plan');

  const names = ['', '..', 'a/b', 'a:b', 'NUL', 'a-loom', 'Plan', 'x'.repeat(61), 'résumé 2'];
  expect(names.filter((name) => !faultOfName('knot', name, ['plan']))).toEqual(['résumé 2']);
});

test.each([
  ['---\nname: a\nag|\n---', { type: 'key', start: 0, present: ['name'] }],
  ['\n---\nagent: "cl|', { type: 'value', start: 8, key: 'agent', isQuoted: true }],
  ['---\ntools: [read, e|]', { type: 'value', start: 14, key: 'tools', isQuoted: false }],
  ['---\ntools:\n  - |\n---', { type: 'value', start: 4, key: 'tools', isQuoted: false }],
  ['---\nna|me: a\n---', undefined],
  ['---\n---\nagent: |', undefined],
  ['agent: |', undefined],
])('completion finds what is being typed in %j', (text, slot) => {
  const lines = text.split('\n');
  const line = lines.findIndex((each) => each.includes('|'));

  expect(slotAt(text.replace('|', '').split('\n'), line, lines[line].indexOf('|'))).toEqual(slot);
});
