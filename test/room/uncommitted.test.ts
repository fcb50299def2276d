import { execFileSync } from 'node:child_process';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeCounter } from '../../src/room/uncommitted';
import { tempFolder } from '../support/sandbox';

test('uncommitted changes are counted at each stage of a repository, without writing to it', async () => {
  const folder = tempFolder();
  const env = { PATH: process.env.PATH, HOME: tempFolder() };
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env });
  const file = (name: string) => path.join(folder, name);
  const count = await makeCounter(env);
  expect(await count(file('absent'))).toBeUndefined();
  expect(await count(folder)).toBeUndefined();

  git('init', '--quiet');
  const files = { '.gitignore': 'log', text: 'a\nb\n', binary: '\0a', same: 'a\n', moved: 'b\n' };
  Object.entries(files).forEach(([name, text]) => writeFileSync(file(name), text));
  git('add', '.');
  expect(await count(folder)).toEqual({ files: 5, added: 0, removed: 0 });

  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Begin');
  expect(await count(folder)).toEqual({ files: 0, added: 0, removed: 0 });

  git('mv', 'moved', 'renamed');
  const changes = { text: 'a\nc\nd\n', binary: '\0b', fresh: 'e\n', log: 'ignored\n' };
  Object.entries(changes).forEach(([name, text]) => writeFileSync(file(name), text));
  utimesSync(file('same'), 1, 1);
  const index = readFileSync(file('.git/index'));
  expect(await count(folder)).toEqual({ files: 4, added: 2, removed: 1 });
  expect(readFileSync(file('.git/index'))).toEqual(index);
});
