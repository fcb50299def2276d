import path from 'node:path';
import { buildSync } from 'esbuild';
import { tempFolder } from '../../support/sandbox';

/** One file that Node runs as it is, for a program that a test starts many times. */
export function bundle(source: string): string {
  const outfile = path.join(tempFolder(), `${path.basename(source, '.ts')}.js`);
  const mainFields = ['module', 'main'];
  buildSync({ entryPoints: [source], outfile, bundle: true, platform: 'node', mainFields });
  return outfile;
}

/** The variable that makes Node load a script first, in each of its threads. */
export function preloading(script: string): NodeJS.ProcessEnv {
  return { NODE_OPTIONS: `--require ${JSON.stringify(script)}` };
}
