// npm runs this, and then the build, before it packs the project: also when it installs from git.
import { existsSync } from 'node:fs';
import { mkdir, realpath, unlink } from 'node:fs/promises';
import path from 'node:path';
import { name } from '../package.json';
import { ROOT } from './support/paths';
import { runMain } from './support/run';

/**
 * To install from git with --global, npm links its temporary clone into the global folder, unpacks
 * the package through that link, and deletes the clone (npm/cli#3692). It reports success and leaves
 * no command. With a folder in place of the link, the package stays.
 */
runMain(async () => {
  const { npm_config_cache: cache, npm_config_global_prefix: prefix } = process.env;
  // A link to any other checkout is the user's own, from `npm link`.
  if (
    !cache ||
    !prefix ||
    !(await leadsTo(path.join(cache, '_cacache', 'tmp'), path.dirname(ROOT)))
  ) {
    return;
  }
  const installed = path.join(
    prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    name,
  );
  if (await leadsTo(installed, ROOT)) {
    await unlink(installed);
    await mkdir(installed);
  }
});

async function leadsTo(link: string, folder: string): Promise<boolean> {
  return existsSync(link) && (await realpath(link)) === (await realpath(folder));
}
