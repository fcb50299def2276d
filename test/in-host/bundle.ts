import path from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../../scripts/support/paths';

/** Bundles the suite inside the extension's folder, where `vscode` is the extension's own API. */
export async function bundleSuite(): Promise<string> {
  const outfile = path.join(ROOT, '.vscode-test', 'in-host-suite.js');
  await build({
    entryPoints: [path.join(__dirname, 'suite.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    // The support files find the scripted agent beside themselves.
    define: { __dirname: JSON.stringify(path.join(ROOT, 'test', 'support')) },
  });
  return outfile;
}
