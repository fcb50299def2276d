import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { CacheFile, readAhead, type ReadAhead } from '../../src/room/opening/cache-file';
import { tempFolder } from '../support/sandbox';

async function write(file: string, value: unknown): Promise<void> {
  const cache = await CacheFile.open(file, 'label');
  await cache.write(value);
  await cache.close();
}

async function read(file: string, ahead: ReadAhead, label = 'label'): Promise<unknown> {
  const cache = await CacheFile.open(file, label, ahead);
  const value = await cache.read();
  await cache.close();
  return value;
}

it('uses what was read ahead only while the file still holds it', async () => {
  const file = path.join(tempFolder(), 'folds');
  await write(file, ['a secret']);
  const ahead = readAhead(file);
  const earlier = await ahead;

  expect(await read(file, ahead)).toBe(earlier.value);
  expect(await read(file, ahead, 'another label')).toBeUndefined();

  await write(file, ['other words']);
  expect(await read(file, ahead)).toEqual(['other words']);

  rmSync(file);
  expect(await read(file, ahead)).toBeUndefined();
});
