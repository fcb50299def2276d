// Splits a bundle at each `import()`, so that a part is not even read until it is first used. What
// several parts share becomes a part of its own, so each class and each variable exists once.
import path from 'node:path';
import { transform, type BuildOptions, type OutputFile, type Plugin } from 'esbuild';

/** In `dist`. */
export const PARTS_FOLDER = 'parts';

/** Installing the same version again replaces the files under a running window. */
const GONE = 'Quipu was updated or removed while this window was open. Reload the window.';

/**
 * `__part` is as long as `import`, so source maps hold. esbuild could lower `import()` by itself, but
 * would also lower that of tree-sitter, where `require` is a variable that has no value yet.
 */
const PREAMBLE = `'use strict';
const __part = (file) => Promise.resolve().then(() => require(file)).catch((cause) => {
  throw cause.code === 'MODULE_NOT_FOUND' ? new Error('${GONE}', { cause }) : cause;
});`;

export function inParts(entry: string): BuildOptions {
  return {
    entryPoints: [entry],
    // esbuild splits no other format, so `asCommonJs` converts what comes out.
    format: 'esm',
    splitting: true,
    chunkNames: `${PARTS_FOLDER}/[name]-[hash]`,
    plugins: [oneVscode(), oneFirstPart(entry)],
  };
}

/** VS Code gives its API to an ES module through a loader thread, which would have to start first. */
export async function asCommonJs(file: OutputFile, options: BuildOptions): Promise<Uint8Array> {
  const { code } = await transform(file.text.replaceAll('import("./', '__part("./'), {
    platform: 'node',
    format: 'cjs',
    banner: PREAMBLE,
    minify: options.minify,
    sourcemap: options.sourcemap,
  });
  return Buffer.from(code);
}

/**
 * Each `import * as vscode` of the external module would make its own copy of the API's hundreds of
 * names. Through this one module there is one copy.
 */
function oneVscode(): Plugin {
  const namespace = 'one-vscode';
  return {
    name: namespace,
    setup(bundler) {
      bundler.onResolve({ filter: /^vscode$/ }, (from) =>
        from.namespace === namespace ? { external: true } : { path: 'vscode', namespace },
      );
      bundler.onLoad({ filter: /./, namespace }, () => ({ contents: `export * from 'vscode';` }));
    },
  };
}

/**
 * esbuild groups modules by the parts that use them, which would scatter those of activation over
 * some seventy files. If every part imports the entry, which is loaded by then, they stay in one.
 */
function oneFirstPart(entry: string): Plugin {
  const namespace = 'part';
  return {
    name: namespace,
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, (from) =>
        from.kind === 'dynamic-import'
          ? { path: path.relative('.', path.join(from.resolveDir, from.path)), namespace }
          : undefined,
      );
      bundler.onLoad({ filter: /./, namespace }, (part) => ({
        contents: `import ${specifierOf(entry)}; export * from ${specifierOf(part.path)};`,
        resolveDir: process.cwd(),
      }));
    },
  };
}

function specifierOf(file: string): string {
  return JSON.stringify(path.resolve(file));
}
