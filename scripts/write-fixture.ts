// Writes the ledger of this version that later ones must open: see test/soak/fixture.
import path from 'node:path';
import { unshare } from './setup/programs';
import { run, runMain, runScript } from './support/run';
import { VITEST } from './support/vitest';

/** Records hold absolute paths, so the room is in a made-up folder that only this run has. */
const IN_MADE_UP_FOLDER = 'mount -t tmpfs tmpfs /srv && TMPDIR=/srv exec "$@"';

runMain(async () => {
  if (process.platform !== 'linux') {
    throw new Error('Writing the fixture takes Linux, for a mount namespace.');
  }
  await runScript('build');
  const config = path.join('test', 'soak', 'fixture', 'vitest.config.mts');
  const vitest = [process.execPath, VITEST, 'run', '--root', '.', '--config', config];
  const inside = ['sh', '-c', IN_MADE_UP_FOLDER, 'sh', ...vitest];
  await run([await unshare(), '--mount', '--map-root-user', ...inside]);
});
