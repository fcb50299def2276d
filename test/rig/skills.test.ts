import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { knotsOf } from '../../src/knot/format/definitions';
import { readRig } from '../../src/knot/format/read-rig';
import { ROOT, tempFolder } from '../support/sandbox';

const TOPICS = ['analyst', 'create', 'design', 'dispatch', 'init', 'inspect', 'manage', 'update'];
/** An example is a code block below a line that names its file. */
const EXAMPLE = /^`(rig\/\S+)`:\n\n```\w+\n([^]*?)^```$/gm;

test('there are eight skills', () => {
  expect(readdirSync(path.join(ROOT, 'skills')).sort()).toEqual(TOPICS.map((id) => `knot-${id}`));
});

test.each(TOPICS)('knot-%s says what it is for, and its examples are a sound rig', (topic) => {
  const text = readFileSync(path.join(ROOT, 'skills', `knot-${topic}`, 'SKILL.md'), 'utf8');
  const [, head, ...body] = text.split(/^---$/m);
  const root = tempFolder();
  for (const [, name, example] of text.matchAll(EXAMPLE)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), example);
  }

  const rig = readRig({ root, folder: path.join(root, 'rig'), userHome: root });

  expect(parse(head)).toEqual({
    name: `knot-${topic}`,
    description: expect.stringContaining('Use '),
  });
  expect(rig.problems).toEqual([]);
  const shown = body.filter((part) => /^name:/m.test(part));
  expect([...knotsOf(rig), ...rig.profiles]).toHaveLength(shown.length);
});
