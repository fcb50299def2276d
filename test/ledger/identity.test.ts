import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { hasValidSignature, Identity } from '../../src/ledger/identity';
import { tempFolder } from '../support/sandbox';
import { entry } from './support/entries';

test('a home has one key, even when several ask for it first', async () => {
  const home = path.join(tempFolder(), 'home');
  const racers = await Promise.all([1, 2, 3, 4].map(() => Identity.load(home)));
  const { key } = await Identity.load(home);
  expect(racers.map((racer) => racer.key)).toEqual([key, key, key, key]);
  expect(readdirSync(home)).toEqual(['key.pem']);
});

test('a damaged key is an error, and is not replaced', async () => {
  const file = path.join(tempFolder(), 'key.pem');
  writeFileSync(file, 'rubble');
  await expect(Identity.load(path.dirname(file))).rejects.toThrow(file);
  expect(readFileSync(file, 'utf8')).toBe('rubble');
});

test('a signature holds only for its hash, its time and its key', async () => {
  const identity = await Identity.load(tempFolder());
  const stranger = await Identity.load(tempFolder());
  const signed = { ...entry(1), key: identity.key, signature: identity.sign(entry(1)) };
  expect(hasValidSignature(signed)).toBe(true);
  expect(hasValidSignature({ ...signed, hash: entry(2).hash })).toBe(false);
  expect(hasValidSignature({ ...signed, time: 1.001 })).toBe(false);
  expect(hasValidSignature({ ...signed, key: stranger.key })).toBe(false);
  expect(hasValidSignature({ ...signed, key: 'rubble' })).toBe(false);
});
