import fc from 'fast-check';
import { expect, it } from 'vitest';
import { policySite } from './support';

const RUNS = { seed: 20261225, numRuns: 200 };
const STRICTNESS = { allow: 0, ask: 1, deny: 2 };

const LAYOUT = {
  files: { '.env': '', 'src/a.ts': '', 'docs/b.md': '', '~/.ssh/config': '', '~/notes/c.md': '' },
  links: { self: '.', 'src/notes': '~/notes' },
};

const file = fc.constantFrom(
  '.env',
  '.env.example',
  '.vscode/tasks.json',
  'src/a.ts',
  'src/new/d.ts',
  'src/notes/c.md',
  'docs/b.md',
  '../notes/c.md',
  '../.ssh/config',
);
const tool = fc.constantFrom('Read', 'Edit');
const pattern = fc.constantFrom('**', '*.md', 'src/**', './docs', '~/notes', '**/.env', '.');
const rule = fc.oneof(
  tool,
  fc.tuple(tool, pattern).map(([name, text]) => `${name}(${text})`),
  fc.constantFrom('Read(unclosed', 'Edit()'),
);
const rules = fc.array(rule, { maxLength: 2 });
const preset = fc.constantFrom('strict', 'ask', 'edits', 'bypass');
const setting = fc.record({ preset, allow: rules, ask: rules, deny: rules });
const call = fc.tuple(tool, file).map(([name, text]) => `${name}(${text})`);

it('never gets looser when a call names another file', async () => {
  const site = policySite(LAYOUT);
  const edit = (names: string[]) => ({
    kind: 'edit' as const,
    paths: names.map(site.at),
    diffs: [],
  });

  await fc.assert(
    fc.asyncProperty(fc.array(file, { minLength: 1 }), file, setting, async (some, more, user) => {
      const before = await site.verdict(edit(some), user);
      const after = await site.verdict(edit([...some, more]), user);

      expect(STRICTNESS[after]).toBeGreaterThanOrEqual(STRICTNESS[before]);
    }),
    RUNS,
  );
});

it('never gets looser by a deny rule', async () => {
  const site = policySite(LAYOUT);

  await fc.assert(
    fc.asyncProperty(call, setting, rule, async (text, user, added) => {
      const before = await site.verdict(text, user);
      const after = await site.verdict(text, { ...user, deny: [...user.deny, added] });

      expect(STRICTNESS[after]).toBeGreaterThanOrEqual(STRICTNESS[before]);
    }),
    RUNS,
  );
});

it('never gets looser by a repository’s settings', async () => {
  const site = policySite(LAYOUT);

  await fc.assert(
    fc.asyncProperty(call, setting, setting, async (text, user, repository) => {
      const before = await site.verdict(text, user);
      const after = await site.verdict(text, user, repository);

      expect(STRICTNESS[after]).toBeGreaterThanOrEqual(STRICTNESS[before]);
    }),
    RUNS,
  );
});

it('denies a secret under any lists and preset, however its path is spelled', async () => {
  const site = policySite(LAYOUT);
  const detour = fc.constantFrom('./', 'self/', 'src/../', 'missing/../', 'src/notes/../project/');
  const secret = fc.constantFrom('.env', '../.ssh/config', '../.quipu/key');

  await fc.assert(
    fc.asyncProperty(tool, fc.array(detour), secret, setting, async (name, way, end, user) => {
      expect(await site.verdict(`${name}(${way.join('')}${end})`, user)).toBe('deny');
    }),
    RUNS,
  );
});

it('allows a call once its proposals are remembered', async () => {
  const site = policySite(LAYOUT);
  let proposed = 0;

  await fc.assert(
    fc.asyncProperty(call, setting, async (text, user) => {
      const { proposals } = await site.decide(text, user);
      if (proposals.length > 0) {
        proposed++;
        expect(await site.verdict(text, { ...user, allow: proposals })).toBe('allow');
      }
    }),
    RUNS,
  );

  expect(proposed).toBeGreaterThan(5);
});

it('answers for any text as a rule, and keeps the floor', async () => {
  const site = policySite(LAYOUT);
  const anyRule = fc.oneof(
    fc.string(),
    fc.string({ unit: fc.constantFrom(...'*?[]{}()!@+|,./\\~a-') }).map((text) => `Read(${text})`),
  );

  await fc.assert(
    fc.asyncProperty(anyRule, async (text) => {
      expect(await site.verdict('Read(.env)', { allow: [text], ask: [text], deny: [text] })).toBe(
        'deny',
      );
    }),
    RUNS,
  );
});
