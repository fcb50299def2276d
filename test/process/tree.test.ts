import { readdirSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { spawnTree, type ProcessTree } from '../../src/agents/process/tree';
import { isAlive } from '../support/alive';
import { tempFolder } from '../support/sandbox';
import { FAMILY, readPids } from './processes';

describe('starting a tree', () => {
  it('passes arguments intact, with no shell between', async () => {
    const args = ['two words', '"quoted"', 'a&b', '$HOME', '%PATH%', '`x`', ''];
    const tree = await startNode(['-p', 'JSON.stringify(process.argv.slice(1))', ...args]);

    expect(JSON.parse(await text(tree.stdout))).toEqual(args);
  });

  it('keeps the output of a program that exits before anyone reads it', async () => {
    const tree = await startNode(['-e', 'console.error("last words"); process.exitCode = 3']);

    expect(await tree.exited).toEqual({ code: 3, signal: null });
    await tree.end();
    expect(await text(tree.stderr)).toBe('last words\n');
  });

  it("rejects with the system's error and leaves no note", async () => {
    const notes = tempFolder();
    const command = path.join(notes, 'absent');

    await expect(
      spawnTree({ command, args: [], cwd: notes, env: {}, notes }),
    ).rejects.toMatchObject({ code: 'ENOENT' });
    expect(readdirSync(notes)).toEqual([]);
  });

  it('survives a write to a program that has closed its input', async () => {
    const closeInput = 'fs.closeSync(0); console.log(process.pid); setInterval(() => {}, 1000)';
    const tree = await startNode(['-e', closeInput]);
    await readPids(tree.stdout, 1);

    const error = await new Promise((resolve) => tree.stdin.write('hello', resolve));

    expect(error).toMatchObject({ code: 'EPIPE' });
  });
});

describe('ending a tree', () => {
  it.each([
    ['children and grandchildren', ['plain', 'plain', 'plain']],
    ['processes that ignore SIGTERM', ['stubborn', 'stubborn']],
    ['a child outside the group, with no marker', ['plain', 'own-group,empty-env,stubborn']],
    ['an orphan outside the group', ['plain', 'exits', 'own-group']],
    ['an orphan with no marker', ['plain', 'exits', 'empty-env']],
  ])('ends %s', async (_, family) => {
    const tree = await startNode([FAMILY, ...family]);
    const pids = await readPids(tree.stdout, family.length);
    const staying = pids.filter((_pid, index) => family[index] !== 'exits');
    await expect.poll(() => pids.filter(isAlive)).toEqual(staying);

    await tree.end();

    expect(pids.filter(isAlive)).toEqual([]);
  });

  it.each(['own-group', 'empty-env'])('ends a child with %s after the root died', async (trait) => {
    const tree = await startNode([FAMILY, 'exits', trait]);
    const pids = await readPids(tree.stdout, 2);
    await tree.exited;
    expect(pids.filter(isAlive)).toHaveLength(1);

    await tree.end();

    expect(pids.filter(isAlive)).toEqual([]);
  });

  it('lets a program clean up first', async () => {
    const tree = await startNode([FAMILY, 'tidy']);
    await readPids(tree.stdout, 1);

    await tree.end();

    expect(await tree.exited).toEqual({ code: 42, signal: null });
  });

  it('leaves another tree alone, removes its own note, and can be repeated', async () => {
    const notes = tempFolder();
    const one = await startNode([FAMILY, 'plain'], notes);
    const other = await startNode([FAMILY, 'plain'], notes);

    await Promise.all([one.end(), one.end()]);
    await one.end();

    expect([one.pid, other.pid].filter(isAlive)).toEqual([other.pid]);
    expect(readdirSync(notes)).toHaveLength(1);
  });
});

async function startNode(args: string[], notes = tempFolder()): Promise<ProcessTree> {
  const tree = await spawnTree({ command: process.execPath, args, cwd: notes, env: {}, notes });
  onTestFinished(() => tree.end());
  return tree;
}
