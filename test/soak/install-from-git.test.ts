import { pathToFileURL } from 'node:url';
import { test } from 'vitest';
import { expectToWork, install, outputOf, type Place } from '../install/installation';
import { copySources } from '../scripts/checkout';
import { tempFolder } from '../support/sandbox';
import { sized } from './support/size';

// npm installs every build tool anew for each. The global one goes first, as it is the fragile one.
const PLACES: Place[] = ['global', 'local'];

test.each(PLACES.slice(0, sized(1, PLACES.length)))(
  'the command works from a git URL, in a %s install',
  async (place) => {
    const repository = tempFolder();
    copySources(repository);
    const author = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.test'];
    await outputOf(['git', 'init'], repository);
    await outputOf(['git', 'add', '.'], repository);
    await outputOf(['git', ...author, 'commit', '--no-gpg-sign', '-m', 'Release'], repository);

    await expectToWork(await install(`git+${pathToFileURL(repository)}`, place));
  },
  1_200_000,
);
