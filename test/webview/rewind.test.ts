import { expect, test } from 'vitest';
import { describeMemory, excerptOf } from '../../src/extension/rewind/wording';
import type { Row } from '../../src/ledger/folds/rows';
import { SETTLED_MESSAGE } from '../../src/ledger/folds/turn-rows';
import { Announcements } from '../../src/webview/list/announcements';
import { Items } from '../../src/webview/list/items';

const NO_REQUESTS = { approvals: [], questions: [] };

/** Each is its kind and its id, and ends in `~` if it is rewound. */
function rowsOf(...names: string[]): Row[] {
  return names.map((name, index) => {
    const [kind, id] = name.replace('~', '').split(' ');
    const position = { time: index + 1, hash: id };
    const isRewound = name.endsWith('~');
    return {
      ...SETTLED_MESSAGE,
      kind,
      id,
      position,
      isRewound,
      text: id,
      outcome: 'replied',
    } as Row;
  });
}

test('a rewound part is labelled where it starts, and at each of its messages', () => {
  const rows = rowsOf('message a', 'reply b~', 'ending c~', 'message d~', 'reply e~', 'rewind f');
  const items = new Items().of({ scope: 'scope', rows }, NO_REQUESTS);
  expect(items.filter(({ isLabelled }) => isLabelled).map(({ id }) => id)).toEqual(['b', 'd']);
});

test('a rewind is announced once, and neither what it takes nor what it brings back', () => {
  const facts = { agentName: 'Ada', folder: '/project', conflicts: [], ...NO_REQUESTS };
  const announcements = new Announcements();
  expect(announcements.next(facts, rowsOf('message a'))).toEqual([]);

  const rewound = rowsOf('message a~', 'reply b~', 'ending c~', 'rewind Rewound.');
  expect(announcements.next(facts, rewound)).toEqual(['Rewound.']);
  expect(announcements.next(facts, rewound)).toEqual([]);

  const back = rowsOf('message a', 'reply b', 'ending c', 'rewind Rewound.~', 'rewind Back.');
  expect(announcements.next(facts, back)).toEqual(['Back.']);
});

test.each([
  [2, 0, true, 'Ada forgets 2 turns.'],
  [1, 3, true, 'Ada forgets 1 turn and gets 3 turns back.'],
  [0, 0, true, 'Ada goes on from there.'],
  [0, 0, false, 'The conversation stays as it is.'],
])(
  '%i turns forgotten and %i restored',
  (forgottenTurns, restoredTurns, movesConversation, text) => {
    expect(describeMemory('Ada', { forgottenTurns, restoredTurns, movesConversation })).toBe(text);
  },
);

test('an excerpt is one line, and cuts no character in half', () => {
  expect(excerptOf(' a\n\n🍐🍐', 3)).toBe('a 🍐…');
});
