import { execSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parsePlace } from '../../src/cli/why/place';
import { lines, put, replace } from '../support/files';
import { until } from '../support/room';
import { Member } from '../support/team';
import { Shell } from './shell';

function withoutTimes(text: string): string[] {
  return text.replace(/ {2}\([\d-]+ [\d:]+\)/g, '').split('\n');
}

describe('why PATH:LINE', () => {
  test('answers in short and then with the chain, from any folder and by any name', async () => {
    const shell = new Shell();
    mkdirSync(shell.file('src'));
    const prompt = put('src/a.txt', lines('one two'));
    await shell.quipu('ask', '--yes', prompt);
    writeFileSync(shell.file('src/a.txt'), lines('zero one two'));

    const { code, stdout } = await shell.quipu('why', 'src/a.txt:3');

    expect(code).toBe(0);
    expect(withoutTimes(stdout).slice(0, 7)).toEqual([
      'src/a.txt:3  two',
      'scripted wrote this line.',
      '  scripted called Edit(src/a.txt).',
      '  The owner allowed it on the command line.',
      '  The owner asked scripted:',
      `  > ${prompt}`,
      '',
    ]);
    expect(stdout).toMatch(/workspace\.edit.*tool\.approved.*channel\.message/s);

    symlinkSync('a.txt', shell.file('src/a link.txt'));
    shell.cwd = shell.file('src');
    expect((await shell.quipu('why', 'a link.txt:3:7')).stdout).toContain('scripted wrote');
    shell.cwd = path.dirname(shell.folder);
    expect((await shell.quipu('why', shell.file('src/a.txt:3'))).stdout).toContain(
      'scripted wrote',
    );
  });

  test('works in an agent’s worktree, while another process holds the room', async () => {
    const shell = new Shell();
    shell.configure({ 'quipu.permissions': { preset: 'bypass' } });
    const worktree = `${shell.folder}-side`;
    execSync(
      'git init -q && git -c user.name=T -c user.email=t@example.test commit -q --allow-empty -m Begin' +
        ` && git worktree add -q "${worktree}"`,
      { cwd: shell.folder, env: shell.env },
    );
    const ada = await Member.add(await shell.open(), 'Ada', { folder: worktree });
    await (await ada.start()).ask(put('a.txt', 'hello\n'));

    shell.cwd = worktree;
    expect((await shell.quipu('why', 'a.txt:1')).stdout).toContain('Ada wrote this line.');
  });

  test('names what is wrong with a place, shows no denied text, and makes no room', async () => {
    const shell = new Shell();
    writeFileSync(shell.file('a.txt'), 'one\n');
    writeFileSync(shell.file('a.png'), Buffer.from([1, 0, 2]));
    writeFileSync(shell.file('.env'), 'KEY=secret\n');

    for (const [place, code, complaint] of [
      ['b.txt:1', 1, 'There is no file'],
      ['a.png:1', 1, 'is binary'],
      ['a.txt:2', 1, 'a.txt has 1 line, so there is no line 2.'],
      ['a.txt:0', 2, 'Lines count from 1'],
      ['a.txt', 2, 'PATH:LINE'],
    ] as const) {
      const stderr = expect.stringContaining(complaint);
      expect(await shell.quipu('why', place)).toEqual({ code, stdout: '', stderr });
    }
    expect((await shell.quipu('why', '.env:1')).stdout).toBe(
      '.env:1\nThe rules deny reading this file, so Quipu keeps no history of it.\n',
    );
    expect(readdirSync(shell.home)).toEqual(['settings.json']);
  });

  test.each([
    ['C:\\src\\a.ts:12', 'C:\\src\\a.ts', 12],
    ['C:\\src\\a.ts:12:5', 'C:\\src\\a.ts', 12],
    ['a:b c.ts:12:', 'a:b c.ts', 12],
    ['at 10:30:4', 'at 10:30', 4],
  ])('reads %s', (text, file, line) => {
    expect(parsePlace(text, (name) => name === file)).toEqual({ file, line });
  });
});

test('ask tells of a conflict that its turn causes, and timeline of how it ends', async () => {
  const shell = new Shell();
  shell.configure({ 'quipu.permissions': { preset: 'bypass' } });
  writeFileSync(shell.file('a.txt'), lines('one two'));
  const room = await shell.join();
  const run = shell.start(
    'ask',
    `read a.txt\nsay Ready\nuntil go\n${put('a.txt', lines('one mine'))}`,
  );
  await run.shows('Ready');
  const ada = await (await Member.add(room, 'Ada')).start();
  await ada.ask(replace('a.txt', 'two', 'ada'));
  writeFileSync(shell.file('go'), '');

  expect((await run.ended).stderr).toMatch(/Conflict at a\.txt:2\..*\n {2}A: .*\n {2}B: /);

  const { id, path: name } = await until(() => ada.view.conflicts[0]);
  await room.run({ type: 'resolveConflict', conflict: id, path: name, choice: { text: 'both' } });
  const story = (await shell.quipu('timeline')).stdout.split('\n');
  const told = story.map((line) => line.slice(22).replace(/ +/, ' '));
  expect(told.filter((line) => /^\w+ (?!>|calls|reports|titles).* a\.txt/.test(line))).toEqual([
    'Ada [superseded] edits a.txt (+1 -1)',
    'scripted [superseded] edits a.txt (+1 -1)',
    'Quipu finds a conflict in a.txt',
    'Owner resolves a conflict in a.txt, taking none of its drafts',
    'Owner edits a.txt (+1 -1) to resolve the conflict',
  ]);
});

test('ask tells when the owner’s edit overrides its agent’s', async () => {
  const shell = new Shell();
  shell.configure({ 'quipu.permissions': { preset: 'bypass' } });
  const file = shell.file('a.txt');
  writeFileSync(file, 'old\n');
  const room = await shell.join();
  const run = shell.start('ask', `read a.txt\nsay Ready\nuntil go\n${put('a.txt', 'agent\n')}`);
  await run.shows('Ready');
  await room.run({ type: 'beginSave', file, base: btoa('old\n'), typed: btoa('owner\n') });
  writeFileSync(file, 'owner\n');
  await room.run({ type: 'endSave', file, base: btoa('old\n') });
  writeFileSync(shell.file('go'), '');

  expect((await run.ended).stderr).toContain(
    'Overridden at a.txt:1: your edit of those lines stands.',
  );
});
