import { expect, test } from 'vitest';
import { Claims } from '../../src/room/files/claims';

const MINUTE = 60_000;

test('a claim keeps other holders from all of its keys until it is released', () => {
  const claims = new Claims();
  const claim = claims.take(['a', 'b'], 'Ada', MINUTE);

  expect(claims.take(['b', 'c'], 'Bo', MINUTE)).toBeUndefined();
  expect(claims.holderOf('c')).toBeUndefined();
  claim.release();
  expect(claims.take(['b', 'c'], 'Bo', MINUTE).isHeld).toBe(true);
});

test('an expired claim goes to whoever waits, and its holder cannot take that back', async () => {
  const claims = new Claims();
  const expiring = claims.take(['a'], 'Ada', 20);
  const next = await claims.wait(['a'], 'Bo', MINUTE, new AbortController().signal);

  expect(expiring.isHeld).toBe(false);
  expiring.release();
  expect(next.isHeld).toBe(true);
  expect(claims.take(['a'], 'Ada', MINUTE)).toBeUndefined();
});

test('a wait can be given up', async () => {
  const claims = new Claims();
  claims.take(['a'], 'Ada', MINUTE);

  expect(await claims.wait(['a'], 'Bo', MINUTE, AbortSignal.abort())).toBeUndefined();
});
