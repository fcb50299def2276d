// Runs the in-host suite in desktop VS Code, which @vscode/test-electron downloads.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { ROOT } from '../../scripts/support/paths';
import { runMain } from '../../scripts/support/run';
import { bundleSuite } from './bundle';

runMain(async () => {
  const root = realpathSync.native(mkdtempSync(path.join(os.tmpdir(), 'quipu-')));
  const folder = path.join(root, 'project');
  mkdirSync(folder);
  try {
    await runTests({
      extensionDevelopmentPath: ROOT,
      extensionTestsPath: await bundleSuite(),
      extensionTestsEnv: { QUIPU_HOME: path.join(root, 'quipu') },
      launchArgs: [
        folder,
        '--disable-workspace-trust',
        `--user-data-dir=${path.join(root, 'data')}`,
        `--extensions-dir=${path.join(root, 'extensions')}`,
      ],
    });
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
});
