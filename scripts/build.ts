// usage: build.ts [--production] [--watch] [bundle...]
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build, context, type BuildOptions, type BuildResult, type Plugin } from 'esbuild';
import { BUILD_FACTS_FILE } from '../src/room/build-facts';
import { gatherBuildFacts } from './support/build-facts';
import { noticesFor } from './support/notices';
import { asCommonJs, inParts, PARTS_FOLDER } from './support/parts';
import { runMain } from './support/run';
import { withoutGlsl } from './support/without-glsl';

const NODE: BuildOptions = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // Some packages' CommonJS entry is a UMD wrapper whose inner requires cannot be bundled.
  mainFields: ['module', 'main'],
  external: ['vscode'],
  // The extension host gets a global AMD loader once it converts an encoding, and a UMD wrapper
  // that saw it would export nothing.
  define: { 'define.amd': 'false' },
};

const BROWSER: BuildOptions = {
  platform: 'browser',
  format: 'iife',
  target: 'chrome130',
  loader: { '.ttf': 'file' },
};

// A bundle whose name ends in `-page` is packaged with its style sheet, for `loadPage`.
const BUNDLES: Record<string, BuildOptions> = {
  extension: { ...NODE, ...inParts('src/extension/main.ts') },
  webview: { ...BROWSER, entryPoints: ['src/webview/main.tsx'] },
  'agent-editor-page': { ...BROWSER, entryPoints: ['src/webview/agent-editor/main.tsx'] },
  'dashboard-page': { ...BROWSER, entryPoints: ['src/webview/dashboard/main.tsx'] },
  'timeline-page': { ...BROWSER, entryPoints: ['src/webview/timeline/main.tsx'] },
  highlighter: {
    ...BROWSER,
    entryPoints: ['src/webview/markdown/highlighting/worker.ts'],
    plugins: [withoutGlsl],
  },
  cli: { ...NODE, entryPoints: ['src/cli/main.ts'], banner: { js: '#!/usr/bin/env node' } },
  'ledger-worker': { ...NODE, entryPoints: ['src/ledger/sqlite/worker.ts'] },
  'discord-worker': { ...NODE, entryPoints: ['src/discord/gateway/worker/main.ts'] },
  'sharing-worker': {
    ...NODE,
    entryPoints: ['src/room/sharing/worker/main.ts'],
    // pg asks for this addon only if it is told to use it.
    external: ['pg-native'],
  },
  'gate-hook': { ...NODE, entryPoints: ['src/agents/gate/hook.ts'] },
  'demo-agent': { ...NODE, entryPoints: ['src/agents/demo/main.ts'] },
};

const PARTS = path.resolve('dist', PARTS_FOLDER);

const WEBASSEMBLY = [
  'node_modules/sql.js/dist/sql-wasm.wasm',
  'node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter.wasm',
  'node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm',
];

runMain(async () => {
  const { values, positionals } = parseArgs({
    options: { production: { type: 'boolean' }, watch: { type: 'boolean' } },
    allowPositionals: true,
  });
  const names = positionals.length > 0 ? positionals : Object.keys(BUNDLES);
  const bundles = names.map((name) => optionsFor(name, values.production ?? false));

  await mkdir(PARTS, { recursive: true });
  for (const file of WEBASSEMBLY) {
    await replace(path.join('dist', path.basename(file)), await readFile(file));
  }
  if (values.watch) {
    await watch(bundles);
    return;
  }
  const results = await Promise.all(
    bundles.map(async (options) => {
      const result = await build(options);
      await save(result, options);
      // Not when watching, since an editor that runs the last build may still load its parts.
      if (options.splitting) {
        await removeOldParts(result);
      }
      return result;
    }),
  );
  await saveFacts();
  if (positionals.length === 0) {
    const inputs = results.flatMap((result) => Object.keys(result.metafile?.inputs ?? {}));
    await replace('dist/third-party-notices.txt', Buffer.from(await noticesFor(inputs)));
  }
});

function optionsFor(name: string, production: boolean): BuildOptions {
  const bundle = BUNDLES[name];
  if (!bundle) {
    throw new Error(
      `No bundle is named "${name}". Choose from ${Object.keys(BUNDLES).join(', ')}.`,
    );
  }
  return {
    ...bundle,
    outdir: 'dist',
    entryNames: name,
    bundle: true,
    write: false,
    metafile: true,
    minify: production,
    // Inline, so that it is carried through `asCommonJs`.
    sourcemap: !production && (bundle.splitting ? 'inline' : true),
    logLevel: 'warning',
  };
}

/** Reports the bundles as one build. The watch task in .vscode/tasks.json reads these two lines. */
async function watch(bundles: BuildOptions[]): Promise<void> {
  let building = 0;
  const report: Plugin = {
    name: 'save-and-report',
    setup(bundler) {
      bundler.onStart(() => {
        if (building++ === 0) {
          console.log('Build started');
        }
      });
      bundler.onEnd(async (result) => {
        await save(result, bundler.initialOptions);
        if (--building === 0) {
          await saveFacts();
          console.log('Build finished');
        }
      });
    },
  };
  const watchers = await Promise.all(
    bundles.map((options) =>
      context({ ...options, plugins: [...(options.plugins ?? []), report] }),
    ),
  );
  await Promise.all(watchers.map((watcher) => watcher.watch()));
}

async function save({ outputFiles = [] }: BuildResult, options: BuildOptions): Promise<void> {
  await Promise.all(
    outputFiles.map(async (file) =>
      replace(file.path, options.splitting ? await asCommonJs(file, options) : file.contents),
    ),
  );
}

function saveFacts(): Promise<void> {
  const json = JSON.stringify(gatherBuildFacts());
  return replace(path.join('dist', BUILD_FACTS_FILE), Buffer.from(json));
}

async function removeOldParts({ outputFiles = [] }: BuildResult): Promise<void> {
  const parts = (await readdir(PARTS)).map((name) => path.join(PARTS, name));
  const old = parts.filter((part) => !outputFiles.some((file) => file.path === part));
  await Promise.all(
    old.filter((part) => part.endsWith('.js')).map((part) => rm(part, { force: true })),
  );
}

/** By rename, so that a test or an editor that is using dist never loads half a bundle. */
async function replace(file: string, contents: Uint8Array): Promise<void> {
  const partial = `${file}.${randomUUID()}`;
  const isProgram = Buffer.from(contents.subarray(0, 2)).toString() === '#!';
  await writeFile(partial, contents, { mode: isProgram ? 0o755 : 0o644 });
  await rename(partial, file);
}
