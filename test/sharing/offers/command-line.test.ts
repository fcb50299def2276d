import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Shell } from '../../cli/shell';
import { lines, replace } from '../../support/files';
import { postgresForFile } from '../../support/postgres';
import { synced } from '../../support/shared-team';
import { claimCreation } from './claims';
import { terminalAndDesk } from './terminal';

const server = postgresForFile();
const START = { 'a.txt': lines('a b c d e') };

function read(shell: Shell, name: string): string {
  return readFileSync(shell.file(name), 'utf8');
}

function failure(text: string, code = 1) {
  return { code, stdout: '', stderr: expect.stringContaining(text) };
}

test('lists, shows, takes what was shown, and dismisses', async () => {
  const { ann, bea } = await terminalAndDesk(await server.newDatabase(), START);
  await bea.ask(replace('a.txt', 'c', 'C'));
  await claimCreation(bea.peer, 'docs/new.txt', 'a\x1b[2Jb\rc\u200bd\n');
  await claimCreation(bea.peer, '../\x1b]0;x\x07\nforged');
  await synced(bea.peer);

  expect(await ann.quipu('offers')).toEqual({
    code: 0,
    stderr: '',
    stdout: [
      `Bea (${bea.peer.home})`,
      '  modified  a.txt  +1 -1  by Ada',
      '  created   docs/new.txt  +1 -0  by Bea',
      '',
      'Refused',
      '  ../\\u001b]0;x\\u0007 ⏎ forged, from Bea: Its path leads out of the room’s folder.\n',
    ].join('\n'),
  });
  const shown = await ann.quipu('offers', 'show', 'a.txt', '--member', 'bea');
  expect(shown.stdout).toBe(
    'a.txt: modified by Bea\n--- a.txt\n+++ a.txt\n@@ -1,5 +1,5 @@\n a\n b\n-c\n+C\n d\n e\n',
  );
  const unasked = await ann.quipu('offers', 'take');
  expect(unasked).toMatchObject(failure('there is no terminal to ask on'));
  expect(unasked.stderr).toContain('@@ -0,0 +1,1 @@\n+a\\u001b[2Jb\\u000dc\\u200bd\n');
  expect(await ann.quipu('offers', 'take', 'a.txt', '--token', 'stale')).toMatchObject(
    failure('has changed since the preview'),
  );
  expect([readdirSync(ann.folder), read(ann, 'a.txt')]).toEqual([['a.txt'], START['a.txt']]);

  const [, token] = /--token (\w+)/.exec(shown.stderr);
  expect(await ann.quipu('offers', 'take', 'a.txt', '--token', token)).toMatchObject({
    code: 0,
    stdout: 'Took a.txt\n',
  });
  expect(read(ann, 'a.txt')).toBe(lines('a b C d e'));
  expect(await ann.quipu('offers', 'dismiss', 'docs', '--yes')).toMatchObject({
    code: 0,
    stdout: 'Dismissed docs/new.txt\n',
  });
  expect(await ann.quipu('offers', 'show', 'docs')).toMatchObject(
    failure('Nothing is offered in "docs".'),
  );
  expect(JSON.parse((await ann.quipu('offers', '--json')).stdout)).toMatchObject({
    offers: [],
    refused: [{ path: '../\x1b]0;x\x07\nforged' }],
  });
});

test.runIf(process.platform === 'linux')('asks on a terminal before it takes', async () => {
  const { ann, bea } = await terminalAndDesk(await server.newDatabase(), START);
  await bea.shop.save('a.txt', lines('a b C d e'));
  await synced(bea.peer);
  for (const [keys, code, words] of [
    ['\n', 1, 'a b c d e'],
    ['y\n', 0, 'a b C d e'],
  ] as const) {
    const run = ann.startOnTerminal('offers', 'take');
    await run.answer('Take the changes to 1 file? [y/N]', keys);
    expect([(await run.ended).code, read(ann, 'a.txt')]).toEqual([code, lines(words)]);
  }
});

test('lists conflicts and rules on them, and the next prompt tells the agent', async () => {
  const files = { ...START, 'b.txt': lines('a b c') };
  const { ann, bea } = await terminalAndDesk(await server.newDatabase(), files);
  const steps = (word: string) => [replace('a.txt', 'c', word), replace('b.txt', 'b', word)];
  await ann.quipu('ask', '--yes', steps('ann').join('\n'));
  await bea.ask(...steps('bea\x1b[0m'));
  await synced(bea.peer);
  await ann.quipu('ask', '--continue', 'say hello');
  expect(ann.prompts.at(-1).blocks.join()).toContain('"outcome":"conflict"');

  const verdicts = await bea.verdicts();
  const [first, second] = verdicts.map(({ conflicts }) => conflicts[0]);
  const { letter } = first.drafts.find(({ text }) => text !== 'ann\n');
  expect((await ann.quipu('offers', 'conflicts', '--json')).stdout).toBe(
    `${JSON.stringify({ verdicts })}\n`,
  );
  const { stdout } = await ann.quipu('offers', 'conflicts', 'a.txt');
  expect(stdout).toContain(`Conflict ${first.id} in a.txt\n`);
  expect(stdout).toContain(`Draft ${letter}, by Ada (Bea), at their line 3\n    | bea\\u001b[0m\n`);

  expect((await ann.quipu('offers', 'rule', first.id, letter.toLowerCase())).code).toBe(0);
  expect(await ann.quipu('offers', 'rule', first.id, letter)).toMatchObject(failure('No conflict'));
  const ruling = ann.start('offers', 'rule', second.id, '--text');
  ruling.child.stdin.end('both\n');
  expect((await ruling.ended).code).toBe(0);
  expect([read(ann, 'a.txt'), read(ann, 'b.txt')]).toEqual(
    ['a b ann d e', 'a both c'].map((words) => lines(words)),
  );
  await synced(bea.peer);
  expect(await bea.offers()).toEqual(['Ann b.txt wins']);
});

test('refuses wrong usage, an agent, and a room that is not shared', async () => {
  const shell = new Shell();
  const mistakes = {
    grab: 'Unknown action "grab"',
    'show --yes': '--yes is no option of "offers show"',
    'take --replace': '--replace needs --member',
    'rule 12ab': 'a draft’s letter or --text',
  };
  for (const [words, message] of Object.entries(mistakes)) {
    expect(await shell.quipu('offers', ...words.split(' '))).toMatchObject(failure(message, 2));
  }
  expect(await shell.quipu('offers')).toMatchObject(failure('This room is not shared.'));

  shell.variables.QUIPU_AGENT = '1';
  for (const words of ['take --yes', 'dismiss --yes', 'rule 12ab A']) {
    expect(await shell.quipu('offers', ...words.split(' '))).toMatchObject(
      failure('an agent may not act as the owner'),
    );
  }
  expect(readdirSync(shell.home)).not.toContain('rooms');
});
