import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { asCommonJs, inParts, PARTS_FOLDER } from '../../scripts/support/parts';
import { ROOT } from '../../scripts/support/paths';
import { tempFolder } from '../support/sandbox';

const SOURCES = {
  'main.js': `
    export const sound = () => import('./sound.js');
    export const faulty = () => import('./faulty.js');
    export const late = () => import('./late.js');`,
  'sound.js': 'export const value = 1;',
  'faulty.js': 'throw new Error("Its own fault.");',
  'late.js': 'export const value = 2;',
};

it('asks for a reload if a part is gone, and hides no other failure', async () => {
  const folder = tempFolder();
  const outdir = path.join(folder, 'dist');
  for (const [name, text] of Object.entries(SOURCES)) {
    writeFileSync(path.join(folder, name), text);
  }
  const options = { ...inParts(path.join(folder, 'main.js')), outdir, bundle: true };
  const { outputFiles } = await build({ ...options, write: false });
  mkdirSync(path.join(outdir, PARTS_FOLDER), { recursive: true });
  for (const file of outputFiles) {
    writeFileSync(file.path, await asCommonJs(file, options));
  }
  const main = createRequire(__filename)(path.join(outdir, 'main.js'));

  expect(await main.sound()).toMatchObject({ value: 1 });
  await expect(main.faulty()).rejects.toThrow('Its own fault.');
  rmSync(path.join(outdir, PARTS_FOLDER), { recursive: true });
  await expect(main.late()).rejects.toThrow('Reload the window.');
});

it('keeps schemas and globs out of what activation loads', async () => {
  const entry = 'src/extension/main.ts';
  const { metafile } = await build({
    entryPoints: [entry],
    absWorkingDir: ROOT,
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    packages: 'external',
  });
  // A set visits what is added to it on the way.
  const loaded = new Set([entry]);
  for (const file of loaded) {
    const imports = metafile.inputs[file]?.imports ?? [];
    imports
      .filter(({ kind }) => kind !== 'dynamic-import')
      .forEach((each) => loaded.add(each.path));
  }

  expect(loaded).toContain('src/extension/rooms/rooms.ts');
  expect(loaded).toContain('vscode');
  expect(loaded).not.toContain('zod');
  expect(loaded).not.toContain('src/policy/path-pattern.ts');
});
