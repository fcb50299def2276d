import { expect, test } from 'vitest';
import { approvalCard } from '../../../src/discord/cards/approval/card';
import { questionCard } from '../../../src/discord/cards/question/card';
import {
  hasFooter,
  isFurniture,
  mayBePart,
  replyIn,
} from '../../../src/discord/intake/quipu-posts';
import { renderDrop } from '../../../src/discord/mirror/render/cues';
import { renderEcho } from '../../../src/discord/mirror/render/echo';
import { renderReply } from '../../../src/discord/mirror/render/reply';
import { renderWorkbench } from '../../../src/discord/mirror/render/workbench';
import type { EndingRow, QuestionRow } from '../../../src/ledger/folds/rows';
import { SETTLED_MESSAGE } from '../../../src/ledger/folds/turn-rows';

const scene = { ownerId: '1', threadId: '2', agentName: 'Ada', folder: '/work' };
const place = { id: 'row', position: { time: 9000, hash: 'a' } };
const opening = { ...SETTLED_MESSAGE, ...place, text: 'ask @scout' };

test.each<[string, Partial<EndingRow>]>([
  ['@my_bot, is `__a\\_b__` in C:\\src, or 2 * 3?', {}],
  ['```\n⚠️ a\\_b\n```', { outcome: 'stopped' }],
  ['So far', { outcome: 'failed', detail: 'No such package:\n@scout is unknown' }],
  [['a', 'b', 'c'].map((word) => `${word} `.repeat(600).trim()).join('\n\n'), {}],
  ['', { outcome: 'interrupted', isUnsent: true }],
])('reply %# is read back as the agent wrote it', (text, rest) => {
  const ending: EndingRow = {
    ...place,
    kind: 'ending',
    turn: 'turn:1',
    outcome: 'replied',
    isUnsent: false,
    ...rest,
  };
  const turn = { opening, rows: [{ kind: 'reply', ...place, text } as const], ending };
  const parts = renderReply(turn, { time: 5000 }, scene).map(({ content }) => content);

  expect(parts.filter(hasFooter)).toEqual(parts.slice(-1));
  expect(parts.slice(0, -1).every(mayBePart)).toBe(true);
  expect(replyIn(parts)).toBe(text);
});

test('echoes, cues, cards and the Workbench address nobody', () => {
  const asker = { agent: 'Ada', folder: '/work', title: 'ask @scout' };
  const call = { kind: 'shell', command: 'ls' } as const;
  const approval = { id: 'call', scope: 's', call, rule: 'Bash', proposals: [], time: 0 };
  const question = { id: 'question', message: 'Go on?', fields: [], status: 'open' };
  const posts = [
    ...renderEcho(opening, {}, scene),
    renderDrop(),
    renderWorkbench({ turn: { opening, rows: [] }, queued: 0, watches: [] }, scene),
    approvalCard(approval, { ...scene, asker }),
    questionCard(question as QuestionRow, asker, scene.ownerId),
  ];
  expect(posts.filter(({ content }) => !isFurniture(content) || hasFooter(content))).toEqual([]);
});
