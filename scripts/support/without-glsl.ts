import type { Plugin } from 'esbuild';

/** Shiki loads no grammar unless it has one by the name of each that this embeds. */
const EMPTY_GRAMMAR = { name: 'glsl', scopeName: 'source.glsl', patterns: [] };

/** The grammar of C++ embeds one of GLSL, for raw strings, whose authors have given no licence. */
export const withoutGlsl: Plugin = {
  name: 'without-glsl',
  setup(bundler) {
    const namespace = 'empty-grammar';
    bundler.onResolve({ filter: /^\.\/glsl\.mjs$/ }, () => ({ namespace, path: 'glsl' }));
    bundler.onLoad({ namespace, filter: /^glsl$/ }, () => ({
      contents: `export default ${JSON.stringify([EMPTY_GRAMMAR])};`,
    }));
  },
};
