import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, cp, mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { TOOLS } from '../../../scripts/support/paths';
import { sha256 } from '../../../src/ledger/hash';
import type { Programs } from './programs';

export const PASSWORD = 'correct-horse-7f3a';

const INITDB = [
  ...['--username=postgres', '--auth=scram-sha-256', '--encoding=UTF8', '--locale=C'],
  ...['--no-sync', '--wal-segsize=1'],
];

const CLEAN_UP_WHEN_INPUT_ENDS = `
  const { folder, program, args, options } = JSON.parse(process.argv[1]);
  process.stdin.resume().on('close', () => {
    require('node:child_process').spawnSync(program, args, options);
    require('node:fs').rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });`;

/** Fills `folder/data`. `initdb` takes seconds, so it runs once and its result is copied. */
export async function createCluster(programs: Programs, folder: string): Promise<void> {
  const data = path.join(folder, 'data');
  // Only the user who made a copy can read it.
  const maker = [process.getuid?.(), programs.bin, programs.version()];
  const recipe = sha256(JSON.stringify([maker, INITDB, PASSWORD]));
  const template = path.join(TOOLS, `postgres-cluster-${recipe.slice(0, 12)}`);
  if (existsSync(template)) {
    await cp(template, data, { recursive: true });
    await chmod(data, 0o700);
    return;
  }
  const passwordFile = path.join(folder, 'password');
  await writeFile(passwordFile, PASSWORD);
  programs.handOver(folder);
  await programs.run('initdb', [...INITDB, `--pwfile=${passwordFile}`, data]);
  await mkdir(TOOLS, { recursive: true });
  const draft = await mkdtemp(`${template}.`);
  await cp(data, draft, { recursive: true });
  // It fails if another test was first.
  await rename(draft, template).catch(() => rm(draft, { recursive: true }));
}

/**
 * Starts a process that stops the server and removes its folder, when the returned function is
 * called or when this process ends, however that happens.
 */
export function guard(programs: Programs, folder: string): () => Promise<void> {
  const stop = programs.launch('pg_ctl', [
    'stop',
    '-m',
    'immediate',
    '-D',
    path.join(folder, 'data'),
  ]);
  const child = spawn(
    process.execPath,
    ['-e', CLEAN_UP_WHEN_INPUT_ENDS, JSON.stringify({ folder, ...stop })],
    { stdio: ['pipe', 'ignore', 'ignore'], detached: true },
  );
  const ended = once(child, 'exit');
  child.unref();
  return async () => {
    child.ref();
    child.stdin.end();
    await ended;
  };
}
