/** Never tracked, even if committed. */
const DEPENDENCIES_AND_CACHES = new Set([
  '.hg',
  '.svn',
  '.jj',
  'node_modules',
  'bower_components',
  '.pnpm-store',
  '.venv',
  '__pycache__',
  '.mypy_cache',
  '.pytest_cache',
  '.ruff_cache',
  '.tox',
  '.nox',
  '.gradle',
  '.terraform',
  '.cache',
  '.parcel-cache',
  '.turbo',
  '.dart_tool',
]);

/** Tracked only if git has files in them. */
export const BUILD_OUTPUT = new Set([
  'dist',
  'build',
  '_build',
  'out',
  'target',
  'obj',
  'coverage',
  'venv',
  '.next',
  '.nuxt',
  '.svelte-kit',
  'DerivedData',
]);

const PASSING_FILES = [
  /^\..*\.quipu-tmp$/,
  // Vim, Emacs, JetBrains, Kate and GNOME.
  /^\..*\.sw[nopx]$|^4913$|~$/,
  /^\.#|^#.*#$/,
  /___jb_(tmp|old)___$/,
  /\.kate-swp$/,
  /^\.goutputstream-/,
  /^\.DS_Store$/,
];

/** Whether the name alone rules out a file, or a folder with all that is in it. */
export function isNeverTracked(name: string): boolean {
  return (
    name.toLowerCase() === '.git' ||
    DEPENDENCIES_AND_CACHES.has(name) ||
    PASSING_FILES.some((pattern) => pattern.test(name))
  );
}
