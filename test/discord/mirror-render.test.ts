import { describe, expect, it } from 'vitest';
import { renderCue } from '../../src/discord/mirror/render/cues';
import { renderEcho, renderShell } from '../../src/discord/mirror/render/echo';
import { noteOnPrompt, notesOnEnd } from '../../src/discord/mirror/render/notes';
import { statusOf } from '../../src/discord/mirror/render/outcome';
import { renderReply } from '../../src/discord/mirror/render/reply';
import { renderThreadName } from '../../src/discord/mirror/render/thread-name';
import { renderTranscript } from '../../src/discord/mirror/render/transcript';
import { renderWorkbench } from '../../src/discord/mirror/render/workbench';
import type { Call } from '../../src/ledger/call';
import type { EndingRow, MessageRow, Row, ToolRow } from '../../src/ledger/folds/rows';
import { SETTLED_MESSAGE } from '../../src/ledger/folds/turn-rows';
import type { PlanStep } from '../../src/ledger/verbs';

const scene = { ownerId: '1', threadId: '2', agentName: 'Ada', folder: '/work' };
const place = { id: 'row', position: { time: 9000, hash: 'a' } };
const trace = { time: 5000, url: 'https://discord.com/channels/3/2/4' };
const SECRET = `ghp_${'a1B2'.repeat(9)}`;
/** Texts that grow when they are escaped, or that break when they are cut. */
const AWKWARD = [
  '*_`'.repeat(3000),
  '😀'.repeat(4000),
  '\u202e\u0007'.repeat(2000),
  'a\n'.repeat(4000),
];

function message(text: string, rest: Partial<MessageRow> = {}): MessageRow {
  return { ...SETTLED_MESSAGE, ...place, text, ...rest };
}

function reply(text: string): Row {
  return { kind: 'reply', ...place, text };
}

function tool(call: Call | string, status: ToolRow['status'] = 'completed'): ToolRow {
  const whole: Call = typeof call === 'string' ? { kind: 'shell', command: call } : call;
  return { kind: 'tool', ...place, call: whole, status, output: 'private', diffs: [] };
}

function answered(outcome: 'allowed' | 'denied', time = 6000): ToolRow {
  const row = tool('npm test');
  const request = { id: 'call', scope: 's', call: row.call, rule: '', proposals: [], time };
  return { ...row, approval: { ...request, settlement: { outcome, place: 'panel', time } } };
}

function plan(...steps: [PlanStep['status'], string][]): Row {
  return { kind: 'plan', ...place, steps: steps.map(([status, text]) => ({ status, text })) };
}

function ending(rest: Partial<EndingRow> = {}): EndingRow {
  return { kind: 'ending', ...place, turn: 'turn:1', outcome: 'replied', isUnsent: false, ...rest };
}

function replyText(rows: Row[], end = ending(), opening = message('Go')): string {
  const bodies = renderReply({ opening, rows, ending: end }, trace, scene);
  return bodies.map(({ content }) => content).join('\n');
}

function bench(rows: Row[], end?: EndingRow, rest = {}): string {
  const turn = { opening: message('Fix it'), rows, ending: end };
  return renderWorkbench({ turn, queued: 0, watches: [], ...rest }, scene).content;
}

describe('an echo', () => {
  it('says who wrote where, and names what is attached', () => {
    const attachments: MessageRow['attachments'] = [
      { kind: 'text', name: 'notes.txt', text: 'private' },
      { kind: 'text', name: '📥 Session "Parser"', text: 'private' },
    ];
    const [{ content }] = renderEcho(message('Hi', { attachments }), { place: 'terminal' }, scene);
    expect(content.split('\n')).toEqual([
      '-# <@1> wrote in the terminal',
      '-# with `notes.txt`',
      '-# 📥 with a digest: Session "Parser"',
      '> Hi',
    ]);
  });

  it.each([1960, 1999, 2000, 2001, 5000])('loses none of %i characters', (length) => {
    const text = 'x'.repeat(length);
    const contents = renderEcho(message(text), { place: 'panel' }, scene).map(
      (each) => each.content,
    );
    expect(contents.join('').replace(/[^x]/g, '')).toBe(text);
    expect(Math.max(...contents.map((each) => each.length))).toBeLessThanOrEqual(2000);
  });

  it('attaches a very long message whole, and masks a secret that a cut would split', () => {
    const text = `${'x'.repeat(1950)} ${SECRET} ${'y'.repeat(9000)}`;
    const bodies = renderEcho(message(text), {}, scene);
    expect(bodies).toHaveLength(1);
    expect(bodies[0].files[0].text).toBe(text.replace(SECRET, '‹masked›'));
    expect(JSON.stringify(bodies)).not.toContain('ghp');
  });

  it('shows how a command of the owner’s ended, without its output', () => {
    const end = { outcome: 'exited', exitCode: 2 } as const;
    const row = { ...place, scope: 's', command: 'make', output: 'private', end };
    expect(renderShell({ ...row, kind: 'shell', delivery: 'sent' }, scene).content).toBe(
      '-# <@1> ran a command in the panel\n```sh\nmake\n```\n-# ✗ exit code 2',
    );
  });
});

describe('a reply', () => {
  it('has all the turn’s words, then who asked, the tools and who answered', () => {
    const rows = [reply('Looking.'), answered('allowed'), answered('denied'), reply('Done.')];
    expect(replyText(rows, ending(), message('Go', { from: '@everyone' }))).toMatch(
      /^Looking\.\n\nDone\.\n-# — traced from \S+everyone's \[message\]\(https:.*\/4\) at <t:5:t> · 2 tools · approved by <@1> · denied by <@1>$/,
    );
  });

  it('does not count an answer that came after the turn', () => {
    expect(replyText([answered('allowed', 10_000)])).not.toContain('approved');
  });

  it('mentions an image', () => {
    expect(replyText([reply('![A chart](https://example.test/a.png)')])).toContain('A chart');
  });

  it('carries the stale-note flag', () => {
    const by = { name: 'owner', role: 'owner' };
    const flag = {
      source: 'n1',
      through: ['n2'],
      by,
      time: 7000,
      reason: 'Made up',
      excerpt: 'Eight',
    };
    expect(replyText([reply('Eight.')], ending({ staleFlags: [flag] }))).toContain(
      '\n⚠️ This reply rests on a note derived from `n1` (“Eight”), which <@1> invalidated at <t:7:t>: Made up\n',
    );
  });

  it.each<[Partial<EndingRow>, Row[], string, string]>([
    [{}, [reply('Hi')], 'done', 'Hi'],
    [{}, [tool('ls')], 'done', '-# The turn ended without a reply.'],
    [{}, [], 'warning', '⚠️ The agent produced nothing.'],
    [{ detail: 'Too long.' }, [reply('Hi')], 'done', 'Hi\n⚠️ Cut short. Too long.'],
    [{ outcome: 'stopped' }, [reply('Hi')], 'stopped', 'Hi\n⏹️ Stopped.'],
    [{ outcome: 'failed', detail: 'Sign in.' }, [], 'warning', '⚠️ The turn failed. Sign in.'],
    [
      { outcome: 'interrupted' },
      [],
      'warning',
      '⚠️ The turn was interrupted: Quipu closed while it ran.',
    ],
    [
      { outcome: 'stopped', isUnsent: true },
      [],
      'warning',
      '⚠️ Not sent. Write it again, or as the owner react with 🔁.',
    ],
  ])('tells the ending %j truly', (rest, rows, status, text) => {
    expect(statusOf(ending(rest), rows)).toBe(status);
    expect(replyText(rows, ending(rest)).split('\n-# — ')[0]).toBe(text);
  });
});

describe('the Workbench', () => {
  it('has the plan in place of its tool, the steps, the queue and the watches', () => {
    const rows = [
      tool({ kind: 'internal', name: 'TodoWrite' }),
      plan(['completed', 'Read'], ['in_progress', 'Fix'], ['pending', 'Test']),
      tool({ kind: 'read', paths: ['/work/a.ts'] }),
      tool('make', 'failed'),
      tool('sudo ls', 'denied'),
      tool('npm test', 'waiting'),
    ];
    const rest = { queued: 2, watches: [{ name: 'ci', command: 'gh run watch' }] };
    expect(bench(rows, undefined, rest).split('\n')).toEqual([
      '▸ **Workbench** · Ada · Fix it',
      '◆ waiting on `Bash(npm test)` · 2 messages queued',
      '✓ Read',
      '◐ Fix',
      '○ Test',
      '→ Read `a.ts` ✓',
      '→ Bash `make` ✗',
      '→ Bash `sudo ls` ⛔',
      '→ Bash `npm test` ✋',
      '⏳ ci `gh run watch`',
    ]);
  });

  it.each<[Row[], EndingRow | undefined, string]>([
    [[], undefined, '◆ working…'],
    [[reply('So')], undefined, '◆ replying…'],
    [[reply('So')], ending(), '◆ idle · last seen <t:9:R> ✓'],
    [[], ending({ outcome: 'failed' }), '◆ idle · last seen <t:9:R> ✗'],
  ])('has a state line (%#)', (rows, end, state) => {
    expect(bench(rows, end).split('\n')[1]).toBe(state);
  });

  it('keeps the latest of hundreds of steps, and the plan around the present one', () => {
    const steps = Array.from({ length: 50 }, (_, n): [PlanStep['status'], string] => [
      n < 30 ? 'completed' : 'pending',
      `Step ${n}`,
    ]);
    const calls = Array.from({ length: 500 }, (_, n) => tool(`echo ${n}`));
    const lines = bench([plan(...steps), ...calls]).split('\n');
    const shown = lines.filter((line) => line.startsWith('→')).length;
    expect(lines).toEqual(
      expect.arrayContaining(['○ Step 30', `-# … ${500 - shown} earlier steps`]),
    );
    expect(lines.at(-1)).toBe('→ Bash `echo 499` ✓');
  });
});

it('shows a turn to the owner as it runs', () => {
  const rows = [tool({ kind: 'read', paths: ['/work/a.ts'] }), tool('npm test', 'waiting')];
  const turn = { opening: message('Why?', { from: 'hana' }), rows: [...rows, reply('**So.**')] };
  expect(renderTranscript(turn, scene).content).toBe(
    '▸ hana in <#2>\n> Why?\n• Read `a.ts`\n• Bash `npm test`\n  ↳ … pending\n───\n**So.**',
  );
});

it.each(AWKWARD.map((text, index) => [index, text] as const))(
  'keeps everything within Discord’s limits (%i)',
  (_, text) => {
    const many = <Item>(item: Item): Item[] => Array<Item>(300).fill(item);
    const opening = message(text, {
      from: text,
      attachments: many({ kind: 'text', name: text, text }),
    });
    const rows = [
      plan(...many<[PlanStep['status'], string]>(['pending', text])),
      ...many(tool({ kind: 'other', name: text, input: text }, 'waiting')),
      reply(text),
    ];
    const flag = { source: 'n1', through: ['n1'], by: { name: text, role: 'agent' }, time: 0 };
    const staleFlags = many({ ...flag, reason: text, excerpt: text });
    const turn = { opening, rows, ending: ending({ outcome: 'failed', detail: text, staleFlags }) };
    const wide = { ...scene, agentName: text };
    const bodies = [
      ...renderEcho(opening, {}, wide),
      ...renderReply(turn, trace, wide),
      renderTranscript(turn, wide),
      renderWorkbench({ turn, queued: 50, watches: many({ name: text, command: text }) }, wide),
      renderCue({ verb: 'watch.disarmed', patch: { name: text, reason: 'failed', detail: text } }),
    ];
    for (const { content } of bodies) {
      expect(content.length).toBeLessThanOrEqual(2000);
      expect(content).not.toMatch(/\p{Surrogate}/u);
    }
    expect(renderThreadName(text, 'Ada')).toMatch(/^[^\p{C}]+$/u);
    expect(renderThreadName(text, 'Ada').length).toBeLessThanOrEqual(100);
  },
);

it('names a thread without secrets, and never with nothing', () => {
  expect(renderThreadName(`Use ${SECRET}`, 'Ada')).toBe('Use ‹masked›');
  expect(renderThreadName(' \n', 'Ada')).toBe('Conversation with Ada');
});

it('gives the operator single lines that a terminal cannot obey', () => {
  const opening = message('one\ntwo\u001b[2J');
  expect(noteOnPrompt(opening, 'Parser')).toBe('▸ owner in #Parser: "one two\\u001b[2J"');
  const turn = { opening, rows: [tool('ls'), reply('Done.')], ending: ending() };
  expect(notesOnEnd(turn, 6700)).toEqual(['◆ Done.', '── turn done · 1 tool · 2.3s']);
});
