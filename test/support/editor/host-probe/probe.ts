import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'esbuild';
import { PATIENCE } from '../patience';
import type { Answers } from './extension';

const MANIFEST = {
  name: 'host-probe',
  publisher: 'test',
  version: '1.0.0',
  engines: { vscode: '^1.100.0' },
  main: 'extension.js',
  // Before Quipu, to see it start.
  activationEvents: ['*'],
};

/** Call it before the server's first start, when VS Code still adopts what it finds there. */
export async function installProbe(root: string): Promise<void> {
  const folder = path.join(root, 'extensions', 'test.host-probe-1.0.0');
  await build({
    entryPoints: [path.join(__dirname, 'extension.ts')],
    outdir: folder,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  await writeFile(path.join(folder, 'package.json'), JSON.stringify(MANIFEST));
}

/** The way into the extension host of one window. */
export class HostProbe {
  private constructor(private readonly port: string) {}

  /** Of the first window on that folder. */
  static async of(folder: string): Promise<HostProbe> {
    const file = `${folder}.probe`;
    const deadline = Date.now() + PATIENCE.timeout;
    while (!existsSync(file) && Date.now() < deadline) {
      await sleep(100);
    }
    return new HostProbe(await readFile(file, 'utf8'));
  }

  async ask<Name extends keyof Answers>(
    name: Name,
    ...args: Parameters<Answers[Name]>
  ): Promise<Awaited<ReturnType<Answers[Name]>>> {
    const response = await fetch(`http://127.0.0.1:${this.port}/`, {
      method: 'POST',
      // A connection that was kept open would count among the host's handles.
      headers: { connection: 'close' },
      body: JSON.stringify([name, ...args]),
    });
    const { value, error } = (await response.json()) as {
      value: Awaited<ReturnType<Answers[Name]>>;
      error?: string;
    };
    if (error !== undefined) {
      throw new Error(`In the extension host: ${error}`);
    }
    return value;
  }
}
