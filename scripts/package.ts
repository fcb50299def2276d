// Packs dist, as built, into quipu.vsix. What goes in is listed in .vscodeignore.
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { ROOT, VSIX } from './support/paths';
import { runMain } from './support/run';

runMain(async () => {
  // By rename, so that an editor installing the package meanwhile never reads half of it.
  const partial = path.join(ROOT, `partial-${process.pid}.vsix`);
  try {
    await createVSIX({
      cwd: ROOT,
      packagePath: partial,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
    await rename(partial, VSIX);
    console.log(`Wrote ${VSIX}`);
  } finally {
    await rm(partial, { force: true });
  }
});
