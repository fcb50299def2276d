import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { spawnTree } from '../process/tree';
import type { FoundProgram } from './find';

export interface NpmOptions {
  cwd: string;
  notes: string;
  signal: AbortSignal;
  onProgress: (line: string) => void;
}

const INSTALL = [
  'install',
  // The user's settings choose the registry, but not where or how completely this installs.
  '--global=false',
  '--workspaces=false',
  '--include=optional',
  '--bin-links',
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  '--no-color',
  // Without a terminal, its requests are the only progress that npm shows.
  '--loglevel=http',
];

const KEPT_LINES = 30;

/** Runs `npm install`. Answers with what npm said if it failed. No process of it outlives this. */
export async function npmInstall(
  npm: FoundProgram,
  { cwd, notes, signal, onProgress }: NpmOptions,
): Promise<{ failure?: string }> {
  const tree = await spawnTree({ command: npm.path, args: INSTALL, cwd, env: npm.env, notes });
  const said: string[] = [];
  const allRead = [tree.stdout, tree.stderr].map((input) => {
    const lines = createInterface({ input }).on('line', (line) => {
      if (line.startsWith('npm http ')) {
        onProgress(describeRequest(line));
      } else if (line.trim() !== '') {
        said.push(line);
        onProgress(line);
      }
    });
    return once(lines, 'close');
  });

  const finished = new AbortController();
  try {
    signal.throwIfAborted();
    await Promise.race([tree.exited, once(signal, 'abort', { signal: finished.signal })]);
  } finally {
    finished.abort();
    await tree.end();
  }
  signal.throwIfAborted();
  await Promise.all(allRead);
  const exit = await tree.exited;
  const fallback = `npm ended with ${exit.signal ?? `exit code ${String(exit.code)}`}.`;
  return exit.code === 0 ? {} : { failure: said.slice(-KEPT_LINES).join('\n') || fallback };
}

function describeRequest(line: string): string {
  const [, address] = /^npm http (?:fetch GET [23]\d\d|cache) (\S+)/.exec(line) ?? [];
  return address ? `Fetched ${path.posix.basename(address).replace(/%2f/i, '/')}` : line;
}
