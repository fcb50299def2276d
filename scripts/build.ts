// usage: build.ts [--production] [--watch] [bundle...]
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { build, context, type BuildOptions } from 'esbuild';

const NODE: BuildOptions = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // Some packages' CommonJS entry is a UMD wrapper whose inner requires cannot be bundled.
  mainFields: ['module', 'main'],
  external: ['vscode'],
};

const BROWSER: BuildOptions = {
  platform: 'browser',
  format: 'iife',
  target: 'chrome130',
  loader: { '.ttf': 'file' },
};

const BUNDLES: Record<string, BuildOptions> = {
  extension: { ...NODE, entryPoints: ['src/extension/main.ts'] },
  webview: { ...BROWSER, entryPoints: ['src/webview/main.tsx'] },
  cli: { ...NODE, entryPoints: ['src/cli/main.ts'], banner: { js: '#!/usr/bin/env node' } },
  'ledger-worker': { ...NODE, entryPoints: ['src/ledger/sqlite/worker.ts'] },
  'gate-hook': { ...NODE, entryPoints: ['src/agents/gate/hook.ts'] },
  'demo-agent': { ...NODE, entryPoints: ['src/agents/demo/main.ts'] },
};

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { production: { type: 'boolean' }, watch: { type: 'boolean' } },
    allowPositionals: true,
  });
  const production = values.production ?? false;
  if (production) {
    await rm('dist', { recursive: true, force: true });
  }
  await mkdir('dist', { recursive: true });
  await copyFile('node_modules/sql.js/dist/sql-wasm.wasm', 'dist/sql-wasm.wasm');

  const names = positionals.length > 0 ? positionals : Object.keys(BUNDLES);
  const bundles = names.map((name) => optionsFor(name, production));
  await Promise.all(bundles.map((options) => (values.watch ? watch(options) : build(options))));
}

function optionsFor(name: string, production: boolean): BuildOptions {
  const bundle = BUNDLES[name];
  if (!bundle) {
    throw new Error(
      `No bundle is named "${name}". Choose from ${Object.keys(BUNDLES).join(', ')}.`,
    );
  }
  return {
    ...bundle,
    outfile: `dist/${name}.js`,
    bundle: true,
    minify: production,
    sourcemap: !production,
    logLevel: 'warning',
  };
}

async function watch(options: BuildOptions): Promise<void> {
  const watcher = await context({ ...options, logLevel: 'info' });
  await watcher.watch();
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
