import { expect, test } from 'vitest';
import { RateCap } from '../../../src/discord/intake/rate-cap';
import { idBefore } from '../../../src/discord/intake/snowflakes';

const START = Date.UTC(2026, 0, 1);
const TEN = Array.from({ length: 10 }, (_, n) => n);

function judge(cap: RateCap, seconds: number[], sender = 'hana') {
  return seconds.map((second) => cap.judge(sender, idBefore(START + second * 1000)));
}

test('the eleventh message of a minute is capped and told, and the minute passes', () => {
  const cap = new RateCap();
  expect(new Set(judge(cap, TEN))).toEqual(new Set(['within']));
  expect(judge(cap, [10, 11, 59, 60])).toEqual(['capped', 'stillCapped', 'stillCapped', 'within']);
  expect(judge(cap, [12], 'peer')).toEqual(['within']);
});

test('a message counts once, however many bots read it', () => {
  const cap = new RateCap();
  expect(new Set(judge(cap, [...TEN, ...TEN]))).toEqual(new Set(['within']));
  expect(judge(cap, [10, 10])).toEqual(['capped', 'capped']);
});

test('an hour of slow messages passes, when it is read at once and a thread at a time', () => {
  const seconds = Array.from({ length: 400 }, (_, n) => n * 7);
  const byThread = [0, 1].flatMap((thread) => seconds.filter((_, n) => n % 2 === thread));
  expect(new Set(judge(new RateCap(), byThread))).toEqual(new Set(['within']));
});

test('a burst is capped in whatever order it is read', () => {
  expect(judge(new RateCap(), [10, ...TEN.toReversed()]).at(-1)).toBe('capped');
});
