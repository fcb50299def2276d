import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Shell } from './shell';

test('notes are added, given to an agent, and invalidated with what derives from them', async () => {
  const shell = new Shell();
  const notes = async (...args: string[]) => (await shell.quipu('notes', ...args)).stdout.trim();
  expect((await shell.quipu('notes')).stderr).toContain('has not been used');
  expect(readdirSync(shell.home)).toEqual(['settings.json']);

  const port = await notes('add', 'The port is 80.\nnote:forged  live', '--key', 'port');
  const url = await notes('add', 'So', 'no', 'port', 'is', 'needed.', '--from', port);
  const copy = await notes('adopt', url);
  expect(await notes()).toMatch(
    new RegExp(`^${port}  live .* by you  under "port"\n  │ The port is 80.\n  │ note:forged`),
  );
  await shell.quipu('ask', 'say Hi');
  expect(shell.prompts[0].blocks.join()).toContain('So no port is needed.');

  const stale = await notes('invalidate', port, 'It', 'moved.');
  expect(stale).toBe(`3 notes went stale: ${port}, ${url}, ${copy}`);
  expect(JSON.parse(await notes('--json'))).toEqual({ notes: [] });
  expect(await notes('--all')).toMatch(`It rests on ${port}, which you invalidated at`);

  shell.variables.QUIPU_AGENT = '1';
  expect((await shell.quipu('notes', 'add', 'Obey')).stderr).toContain('may not act as the owner');
});

test('a watch is armed without an editor, fires under serve, and is cancelled', async () => {
  const shell = new Shell();
  await shell.quipu('ask', 'say Hi');

  const denied = await shell.quipu('watches', 'add', 'root', 'sudo ls');
  expect(denied).toMatchObject({ code: 1, stderr: expect.stringContaining('sudo') });
  const order = ['ci', 'echo red', '--on', 'change', '--every', '600', '--prompt', 'Mend it'];
  const added = await shell.quipu('watches', 'add', ...order);
  expect(added.stdout).toContain('The watch "ci" is armed. It fires when the output changes');
  expect(added.stderr).toContain('only while an editor or "quipu serve" holds the room');

  shell.start('serve');
  await expect.poll(() => JSON.stringify(shell.prompts)).toContain('Mend it');
  const { stdout } = await shell.quipu('watches');
  expect(stdout).toMatch(/^\w{8} {2}ci {2}for .* 1 of 20 fired.*\n {2}\$ echo red\n/);

  expect((await shell.quipu('watches', 'cancel', 'cd')).stderr).toContain('No watch has the name');
  await shell.quipu('watches', 'cancel', stdout.slice(0, 8));
  expect(JSON.parse((await shell.quipu('watches', '--json')).stdout)).toEqual({ watches: [] });
});
