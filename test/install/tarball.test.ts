import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { copyOfCheckout } from '../scripts/checkout';
import { tempFolder } from '../support/sandbox';
import { STRAYS } from './contents';
import { expectToWork, install, outputOf } from './installation';

test('npm pack builds a tarball whose command works, installed globally or in a project', async () => {
  const checkout = copyOfCheckout();
  mkdirSync(path.join(checkout, 'dist'));
  STRAYS.forEach((name) => writeFileSync(path.join(checkout, name), ''));
  const downloads = tempFolder();
  await outputOf(['npm', 'pack', '--pack-destination', downloads], checkout);
  rmSync(checkout, { recursive: true });
  const tarball = path.join(downloads, readdirSync(downloads)[0]);

  await expectToWork(await install(tarball, 'global'));
  await expectToWork(await install(tarball, 'local'));
}, 600_000);
