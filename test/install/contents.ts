export const FOR_THE_COMMAND_LINE = [
  'build.json',
  'cli.js',
  'demo-agent.js',
  'discord-worker.js',
  'gate-hook.js',
  'ledger-worker.js',
  'sharing-worker.js',
  'sql-wasm.wasm',
  'third-party-notices.txt',
  'tree-sitter-bash.wasm',
  'tree-sitter.wasm',
].map((name) => `dist/${name}`);
export const STRAYS = ['dist/old-bundle.js', 'dist/cli.js.map', '.env', 'notes.md'];
