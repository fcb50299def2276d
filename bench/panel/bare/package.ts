import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import { ROOT } from '../../../scripts/support/paths';

const MANIFEST = {
  name: 'bare',
  publisher: 'bench',
  version: '1.0.0',
  engines: { vscode: '^1.100.0' },
  main: 'extension.js',
  files: ['*.js', '*.svg'],
  activationEvents: [],
  contributes: {
    viewsContainers: { activitybar: [{ id: 'bare', title: 'Bare', icon: 'icon.svg' }] },
    views: { bare: [{ id: 'bare.chat', name: 'Bare Chat', type: 'webview' }] },
  },
};

/** Builds the load agent and the bare extension into `folder`. */
export async function packageBare(folder: string): Promise<{ vsix: string; agent: string }> {
  await mkdir(folder, { recursive: true });
  await build({
    entryPoints: {
      extension: path.join(__dirname, 'extension.ts'),
      agent: path.join(__dirname, '../agent/main.ts'),
    },
    outdir: folder,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  await writeFile(path.join(folder, 'package.json'), JSON.stringify(MANIFEST));
  await copyFile(path.join(ROOT, 'media/quipu.svg'), path.join(folder, 'icon.svg'));
  const vsix = path.join(folder, 'bare.vsix');
  await createVSIX({
    cwd: folder,
    packagePath: vsix,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  return { vsix, agent: path.join(folder, 'agent.js') };
}
