import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { knotsOf } from '../../src/knot/format/definitions';
import { chooseRig } from '../../src/knot/format/find-rigs';
import { readRig } from '../../src/knot/format/read-rig';
import { tempFolder } from '../support/sandbox';

const KNOT = `---
name: menu-check
agent-profile-ref: chef
strand-dir: "café menus/new"
git-versioned: false
---

Check the prices.
---
Then the spelling.
`;

const PROFILE = `---
name: chef
provider: acme
model: 4.10
timeout: 60
tools:
  - read
  - bash
---

You run a kitchen.
`;

function project(files: Record<string, string | Buffer>): string {
  const root = tempFolder();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), contents);
  }
  return root;
}

function read(knot: string | Buffer, profile: string | Buffer = PROFILE, more = {}) {
  const root = project({ 'rig/cafe-loom/a.md': knot, 'rig/profiles/chef.md': profile, ...more });
  const rig = readRig({ root, folder: path.join(root, 'rig'), userHome: path.join(root, 'home') });
  const problems = rig.problems.map(
    ({ severity, file, line, message }) =>
      `${path.basename(file)}:${line}: ${severity}: ${message}`,
  );
  return { root, knots: knotsOf(rig), profiles: rig.profiles, problems };
}

function withKey(text: string, line: string): string {
  return text.replace('---\n', `---\n${line}\n`);
}

describe('a file that is typed by hand reads like a clean one', () => {
  test.each<[string, (text: string) => string | Buffer]>([
    ['as it is', (text) => text],
    ['with a byte order mark', (text) => `\ufeff${text}`],
    ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['in UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['in big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['in Windows-1252', (text) => Buffer.from(text, 'latin1')],
    ['with blank lines above', (text) => `\n  \n${text}`],
    ['with trailing spaces', (text) => text.replaceAll('\n', '  \n')],
    ['with No for false', (text) => text.replace('false', 'No')],
    ['with quoted values', (text) => text.replace('false', '"false"').replace('60', '"60"')],
    [
      'with commas between tools',
      (text) => text.replace(/\n {2}- read\n {2}- bash/, ' Read, bash'),
    ],
    ['with backslashes in quotes', (text) => text.replace('menus/new', 'menus\\new\\')],
    [
      'with doubled backslashes',
      (text) => text.replace('menus/new', '.\\\\..\\\\café menus\\\\new'),
    ],
    ['with a bare path', (text) => text.replace('"café menus/new"', '.\\café menus\\new')],
  ])('%s', (_, retype) => {
    const { root, knots, profiles, problems } = read(retype(KNOT), retype(PROFILE));

    expect(problems).toEqual([]);
    expect(knots).toMatchObject([
      {
        id: 'menu-check',
        profile: 'chef',
        strandFolder: path.join(root, 'café menus', 'new'),
        isVersioned: false,
        prompt: 'Check the prices.\n---\nThen the spelling.',
      },
    ]);
    expect(profiles).toMatchObject([
      { model: '4.10', timeout: 60, tools: ['Read', 'Bash'], prompt: 'You run a kitchen.' },
    ]);
  });
});

describe('a mistake is named, on its line', () => {
  test.each([
    ['Check the prices.', /^a\.md:1: error: The file must begin with/],
    ['\n---\nname: x\n', /^a\.md:2: error: The frontmatter has no closing/],
    [KNOT.replace('chef', 'chef: yes: no'), /^a\.md:3: error: This is not valid YAML/],
    [KNOT.replace('name: menu-check', 'name: " "'), /^a\.md:2: error: "name" is missing/],
    [KNOT.replace('menu-check', '../out'), /^a\.md:2: error: "name" is part of a file’s name/],
    [KNOT.replace('false', 'maybe'), /^a\.md:5: error: "git-versioned" must be true or false/],
    [KNOT.replace(/Check.*/s, ''), /^a\.md:7: error: The prompt is missing/],
    [
      KNOT.replace('chef', 'cook'),
      /^a\.md:3: error: There is no profile "cook". The rig has: chef/,
    ],
    [
      KNOT.replace('café menus/new', 'event:ghost:Boo'),
      /^a\.md:4: error: No knot or loom is named/,
    ],
    [KNOT.replace('café menus/new', 'event:Boo'), /^a\.md:4: error: A subscription has the form/],
    [withKey(KNOT, 'strand_dir: x'), /^a\.md:2: warning: "strand_dir" is ignored/],
    [
      withKey(KNOT, 'prompt-template:\n  instructions: x'),
      /^a\.md:2: error: .* retired\. Move its/,
    ],
    [withKey(KNOT, 'listens-for: x'), /^a\.md:2: error: .* retired\. Subscribe with/],
  ])('in the knot %j', (knot, problem) => {
    expect(read(knot).problems).toEqual([expect.stringMatching(problem)]);
  });

  test.each([
    [PROFILE.replace('60', '1m'), /^chef\.md:5: error: "timeout" must be whole seconds/],
    [PROFILE.replace('bash', 'hammer'), /^chef\.md:6: warning: The tool "hammer" is ignored/],
    [withKey(PROFILE, 'system-prompt: x'), /^chef\.md:2: error: .* retired\. Move its text/],
    [withKey(PROFILE, 'thinking-level: deep'), /^chef\.md:2: error: The thinking level "deep"/],
    [withKey(PROFILE, 'model-ref: fast'), /^chef\.md:2: error: .* needs a models\.yml/],
    [Buffer.from(PROFILE, 'utf16le'), /^chef\.md:1: error: .* not text in UTF-8/],
  ])('in the profile %#', (profile, problem) => {
    expect(read(KNOT, profile).problems).toEqual([expect.stringMatching(problem)]);
  });
});

test('a broken knot and a second one of the same name leave the others as they are', () => {
  const more = {
    'rig/cafe-loom/b.md': '---\n[\n---\nx',
    'rig/cafe-loom/c.md': KNOT,
    'rig/bar-loom/a.md': KNOT,
  };
  const { knots, problems } = read(KNOT, PROFILE, more);

  expect(knots.map(({ loom, id }) => `${loom}/${id}`)).toEqual([
    'bar-loom/menu-check',
    'cafe-loom/menu-check',
  ]);
  expect(problems.map((problem) => problem.split(':')[0])).toEqual(['b.md', 'c.md']);
});

test('an alias gives the model, and a profile’s thinking level goes before its own', () => {
  const models =
    'models:\n  fast:\n    provider: other\n    model: mini\n    thinking-level: low\n';
  const aliased = withKey(PROFILE, 'model-ref: fast');
  const profileOf = (text: string) => read(KNOT, text, { 'rig/models.yml': models }).profiles[0];

  expect(profileOf(aliased)).toMatchObject({
    provider: 'other',
    model: 'mini',
    thinkingLevel: 'low',
  });
  expect(profileOf(withKey(aliased, 'thinking-level: High')).thinkingLevel).toBe('high');
});

test('a strand folder may lie in the home folder', () => {
  const { root, knots } = read(KNOT.replace('café menus', '~'));

  expect(knots[0].strandFolder).toBe(path.join(root, 'home', 'new'));
});

test('the only named rig goes before rig/, and several need a name', () => {
  const one = project({ 'rig/x': '', 'cafe-rig/x': '' });
  const several = project({ 'bar-rig/x': '', 'cafe-rig/x': '' });

  expect([chooseRig(one), chooseRig(one, 'rig/')]).toEqual(['cafe-rig', 'rig']);
  expect(() => chooseRig(several)).toThrow('several rigs. Name one of bar-rig, cafe-rig.');
  expect(() => chooseRig(several, '../x')).toThrow('no rig "../x"');
  expect(() => chooseRig(project({}))).toThrow('has no rig');
});
