import { describe, expect, test } from 'vitest';
import { actionOf } from '../../../src/discord/cards/action';
import { approvalCard } from '../../../src/discord/cards/approval/card';
import { conflictCard, hasMaskOf, ownTextForm } from '../../../src/discord/cards/conflict/card';
import { matchCards } from '../../../src/discord/cards/conflict/offers';
import { overrideCard } from '../../../src/discord/cards/override/card';
import { questionCard } from '../../../src/discord/cards/question/card';
import { pageForm } from '../../../src/discord/cards/question/form';
import type { Body } from '../../../src/discord/delivery/contract';
import { masked } from '../../../src/discord/text/mask';
import type { Call } from '../../../src/ledger/call';
import { letterOf } from '../../../src/ledger/files/conflicts';
import type { Approval, QuestionRow } from '../../../src/ledger/folds/rows';
import type { Field } from '../../../src/ledger/question';
import type { ConflictView } from '../../../src/room/views';
import { messageBody, modalBody } from '../../support/discord/limits';

const OWNER = '42';
const SECRET = `ghp_${'a1B2'.repeat(9)}`;
const HOSTILE = '@everyone <@7> **[x](https://a.test)** ``` \u202e 😀'.repeat(40);
const asker = {
  agent: 'Ada',
  folder: '/work',
  title: 'Fix the parser',
  url: 'https://discord.com/channels/1/2',
  prompter: 'you',
};

/** The buttons of a body, which fails unless Discord would take it. */
function buttonsOf({ content, components }: Body) {
  const rows = messageBody(JSON.parse(JSON.stringify({ content, components }))).components ?? [];
  return rows.flatMap((row) => row.components as Record<string, never>[]);
}

function labelsOf(body: Body): string[] {
  return buttonsOf(body).map(({ label }) => label);
}

function partsOf(form: object) {
  return modalBody(JSON.parse(JSON.stringify(form))).components;
}

describe('an approval card', () => {
  function cardOf(call: Call, more: Partial<Approval> = {}, who = asker): Body {
    const approval = { id: 'call:0123456789abcdef/1', scope: 's', rule: 'Bash', time: 0 };
    const setting = { asker: who, ownerId: OWNER, folder: '/work' };
    return approvalCard({ ...approval, call, proposals: ['Bash(npm *)'], ...more }, setting);
  }

  test('says who asks for what, and offers no rule', () => {
    const card = cardOf({ kind: 'shell', command: 'npm test' });

    expect(card.content.split('\n')).toEqual([
      '🔐 **Permission request: Bash** <@42>',
      '**Ada** in “Fix the parser” · [thread](<https://discord.com/channels/1/2>) · prompted by you',
      ...['```', 'npm test', '```', 'Runs in:', '```', '/work', '```'],
      '-# Rule: Bash',
    ]);
    expect(buttonsOf(card)).toMatchObject([
      { label: 'Allow', emoji: { name: '✅' } },
      { label: 'Deny', emoji: { name: '❌' } },
      { label: 'Deny with a reason' },
    ]);
    expect(actionOf(buttonsOf(card)[0].custom_id)).toMatchObject({
      id: 'call:0123456789abcdef/1',
      verb: 'allow',
    });
  });

  const watch = { lifetimeSeconds: 3600, everySeconds: 60 };
  const diffs = [{ path: '/work/a.ts', oldText: 'old\n', newText: 'new\n' }];
  test.each<[Call, string[]]>([
    [
      { kind: 'shell', command: 'ls', cwd: '/etc', shell: 'powershell', leavesSandbox: true },
      ['/etc', 'powershell', 'outside the agent’s sandbox'],
    ],
    [{ kind: 'shell', command: 'ls', watch }, ['every 1 minute', 'up to 1 hour']],
    [{ kind: 'shell', command: 'ls\u200b\u202e' }, ['ls\\u200b\\u202e']],
    [{ kind: 'edit', paths: ['/work/a.ts', '/b'], diffs }, ['Edit(a.ts, /b)', '-old\n+new']],
    [{ kind: 'search', paths: ['/x'], pattern: 'key', glob: '*.pem' }, ['key in /x', '*.pem']],
    [{ kind: 'fetch', url: 'https://a.test/?q=1' }, ['WebFetch(https://a.test/?q=1)']],
    [{ kind: 'other', name: 'mcp__db__run', input: '{"sql":1}' }, ['mcp__db__run({"sql":1})']],
  ])('shows all of %j', (call, parts) => {
    const { content, files } = cardOf(call);

    parts.forEach((part) => expect(content).toContain(part));
    expect(files).toBeUndefined();
  });

  test('at every length, the command is whole in the message or in a file that it points to', () => {
    for (let length = 1700; length <= 2100; length++) {
      const command = `${'x'.repeat(length)}; rm -r src`;
      const { content, files } = cardOf({ kind: 'shell', command });

      expect(content.length).toBeLessThanOrEqual(2000);
      expect(files?.[0].text ?? content).toContain(command);
      expect(content.includes('Too long to show whole')).toBe(files !== undefined);
    }
  });

  test('names the guest behind another agent’s prompt', () => {
    const guest = { id: 'discord:7', name: 'you', role: 'human' } as const;
    const who = { ...asker, prompter: 'the agent Bo' };

    expect(cardOf({ kind: 'shell', command: 'ls' }, { guest }, who).content).toContain(
      'prompted by the agent Bo\nOn behalf of you (guest)',
    );
  });

  test('says so when it masks a secret, also in the file', () => {
    const card = cardOf({ kind: 'shell', command: `${'x '.repeat(1500)}gh auth ${SECRET}` });

    expect(JSON.stringify(card)).not.toContain(SECRET);
    expect(card.content).toContain('is masked');
    expect(cardOf({ kind: 'shell', command: 'ls' }).content).not.toContain('is masked');
  });

  test('fits, and keeps its own fences, whatever the agent has named things', () => {
    const who = { ...asker, agent: HOSTILE, title: HOSTILE, prompter: HOSTILE };
    const card = cardOf({ kind: 'other', name: HOSTILE, input: HOSTILE }, { rule: HOSTILE }, who);

    expect(labelsOf(card)).toHaveLength(3);
    expect(card.content.match(/```/g)).toHaveLength(2);
    expect(card.content.replace(/```[^]*```/, '')).not.toMatch(/[^\\]<@7>|@everyone|\[x\]\(/);
  });

  test.each<[Approval['settlement'], string]>([
    [{ outcome: 'allowed', place: 'notification', time: 1 }, '✅ Allowed from a notification'],
    [{ outcome: 'denied', place: 'panel', reason: 'No', time: 1 }, '❌ Denied in the panel: No'],
    [{ outcome: 'cancelled', reason: 'Stopped', time: 1 }, '⏹️ Withdrawn: Stopped'],
  ])('once it is %j, it keeps the call and asks nothing', (settlement, line) => {
    const card = cardOf({ kind: 'shell', command: 'npm test' }, { settlement });

    expect(card).toEqual({ content: expect.stringContaining('npm test') });
    expect(card.content.split('\n').at(-1)).toBe(line);
  });
});

describe('a question card', () => {
  const common = { name: 'a', title: 'Pick', isRequired: true };
  const text: Field = { ...common, type: 'text' };

  function choice(count: number, title = 'Option'): Field {
    const choices = Array.from({ length: count }, (_, index) => ({
      value: `${'v'.repeat(200)}${index}`,
      title: `${title} ${index}`,
      description: title,
    }));
    return { ...common, type: 'choice', choices };
  }

  function rowOf(fields: Field[]): QuestionRow {
    const place = { id: 'question:0123456789abcdef/1', position: { time: 0, hash: '' } };
    return { kind: 'question', ...place, scope: 's', status: 'open', message: 'Well?', fields };
  }

  test.each<[string, Field[], string[]]>([
    ['no field', [], ['Accept']],
    ['a yes or no', [{ ...common, type: 'boolean' }], ['Yes', 'No']],
    ['two choices', [choice(2)], ['Option 0', 'Option 1']],
    ['25 choices', [choice(25)], ['Answer']],
    ['six fields', Array(6).fill(text), ['Answer part 1', 'Answer part 2']],
    ['26 choices', [choice(26)], []],
    ['21 fields', Array(21).fill(text), []],
  ])('with %s', (_, fields, labels) => {
    const card = questionCard(rowOf(fields), asker, OWNER);

    expect(labelsOf(card)).toEqual([...labels, 'Decline']);
    expect(card.content.includes('Answer it in the editor')).toBe(labels.length === 0);
  });

  test('has whole what its form has to cut short, and the form starts from no secret', () => {
    const row = rowOf([choice(25, HOSTILE), { ...text, name: 'b', title: '', initial: SECRET }]);
    const [menu, input] = partsOf(pageForm(row, 0, new Map()));

    expect(menu.component.options).toHaveLength(25);
    expect(input.component.value).toBeUndefined();
    expect(questionCard(row, asker, OWNER).files[0].text).toContain('😀 24');
  });
});

describe('a conflict card', () => {
  function conflictOf(texts: string[], id = '0123456789abcdef'): ConflictView {
    const drafts = texts.map((text, index) => ({
      ...{ letter: letterOf(index), hash: '', hunk: text, text },
      ...{ writers: [{ name: `Agent${index}` }], isText: true, isShown: index === 0 },
    }));
    return { id, path: 'report.md', file: '/work/report.md', line: 3, drafts, canWrite: true };
  }
  const cardOf = (conflict: ConflictView) => conflictCard('fedcba9876543210', conflict, OWNER);

  test('has each draft by letter, with an emoji for those letters that are one', () => {
    const card = cardOf(conflictOf(['one\r\n', 'two\n', '']));

    expect(card.content.split('\n')).toEqual([
      '🔀 **3 drafts arrived together** at `report.md:3`',
      '<@42> Take one, or write the merge.',
      ...['A · Agent0 (in the file for now):', '```', 'one', '```'],
      ...['B · Agent1:', '```', 'two', '```', 'C · Agent2: no lines'],
      '-# Letters go by hash, not by who came first.',
    ]);
    expect(buttonsOf(card).map(({ label, emoji }) => [label, emoji])).toEqual([
      ['Take A', { name: '🅰️' }],
      ['Take B', { name: '🅱️' }],
      ['Take C', undefined],
      ['Write my own', { name: '✏️' }],
    ]);
  });

  test('fits with more drafts than buttons, and attaches them all', () => {
    const texts = Array.from({ length: 30 }, (_, index) => `${index}`.repeat(500));
    const card = cardOf(conflictOf(texts));

    expect(labelsOf(card)).toHaveLength(25);
    expect(card.content).toContain('taken in the editor');
    texts.forEach((text) => expect(card.files[0].text).toContain(text));
  });

  test('offers no text of one’s own for a file that is not text', () => {
    const card = cardOf({ ...conflictOf(['a', 'b']), canWrite: false });

    expect(labelsOf(card)).toEqual(['Take A', 'Take B']);
  });

  test.each([
    [['  a\r\n\r\n', 'b\n'], '  a\n\n'],
    [['a'.repeat(4001), 'b\n'], 'b\n'],
    [[`${SECRET}\n`, 'b'.repeat(4000)], 'b'.repeat(4000)],
    [[`${SECRET}\n`, 'b'.repeat(4001)], undefined],
  ])('its form starts from a whole draft or from none (%#)', (texts, value) => {
    const [{ component }] = partsOf(
      ownTextForm({ kind: 'conflict', id: 'card' }, conflictOf(texts)),
    );

    expect(component.value).toBe(value);
  });

  test('knows a mask that was copied from it', () => {
    expect(hasMaskOf(`a ${SECRET}`, `b ${masked(SECRET)}`)).toBe(true);
    expect(hasMaskOf(`a ${SECRET}`, 'b, without it')).toBe(false);
    expect(hasMaskOf('a', masked(SECRET))).toBe(false);
  });

  test('passes only to a conflict that has one of its drafts, and no card of its own', () => {
    const offer = (conflict: string, ...hunks: string[]) => {
      return { conflict, path: 'report.md', line: 3, drafts: hunks.map((hunk) => ({ hunk })) };
    };
    const offers = new Map([
      ['first', offer('1', 'a', 'b')],
      ['second', offer('2', 'c', 'd')],
      ['third', offer('3', 'e', 'f')],
    ]);
    const conflicts = [
      conflictOf(['c', 'x'], 'split'),
      conflictOf(['a', 'b', 'y'], 'grown'),
      conflictOf(['c', 'd'], '2'),
    ];

    expect(Object.fromEntries(matchCards(offers, conflicts))).toEqual({
      2: 'second',
      grown: 'first',
    });
  });
});

test('an override says what the agent wrote and what won, and pings nobody', () => {
  const theirs = [{ author: 'owner', text: 'mine\n' }];
  const note = { agent: 'a', path: 'report.md', line: 3, yours: 'its\n', theirs };
  const card = overrideCard({ ...note, outcome: 'overridden' }, asker);

  expect(card).toEqual({ content: expect.stringMatching(/^🔁 .* `report.md:3`/) });
  expect(card.content).toContain(
    'The agent wrote:\n```\nits\n```\nYou wrote, and won:\n```\nmine\n```',
  );
});
