import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, it } from 'vitest';
import { DIST, ROOT, tempFolder } from '../support/sandbox';

const FOR_THE_COMMAND_LINE = [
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
const STRAYS = ['dist/old-bundle.js', 'dist/cli.js.map', '.env', 'notes.md'];

it('puts every bundle in the VSIX, and nothing stray', async () => {
  const files = await listFiles({ cwd: untidyProject(), packageManager: PackageManager.None });

  expect(files).toEqual(
    expect.arrayContaining([
      ...FOR_THE_COMMAND_LINE,
      'api/quipu.d.ts',
      'skills/knot-init/SKILL.md',
      'dist/extension.js',
      'dist/webview.js',
      'dist/highlighter.js',
      'dist/webview.css',
      'dist/agent-editor-page.js',
      'dist/agent-editor-page.css',
      expect.stringMatching(/^dist\/codicon.*\.ttf$/),
    ]),
  );
  expect(files.filter((file) => STRAYS.includes(file))).toEqual([]);
});

it('puts the command line in the npm package, and nothing else', () => {
  const report = execFileSync('npm', ['pack', '--dry-run', '--json'], {
    cwd: untidyProject(),
    encoding: 'utf8',
  });
  const [packed] = Object.values<{ files: { path: string }[] }>(JSON.parse(report));

  expect(packed?.files.map((file) => file.path).sort()).toEqual([
    ...FOR_THE_COMMAND_LINE,
    'package.json',
  ]);
});

it('carries the licences of what is bundled', () => {
  const notices = readFileSync(path.join(DIST, 'third-party-notices.txt'), 'utf8');

  expect(notices).toMatch(/^@vscode\/codicons \S+ \(CC-BY-4\.0\)$/m);
  expect(notices).toMatch(/^zod \S+ \(MIT\)\n\nMIT License/m);
  expect(notices).toMatch(/^@vscode\/tree-sitter-wasm \S+ \(MIT\)$/m);
  expect(notices).not.toMatch(/^vitest /m);
});

it('has the PostgreSQL client in the sharing worker alone', () => {
  const hasClient = (name: string): boolean =>
    name.endsWith('.js') && readFileSync(path.join(DIST, name), 'utf8').includes('SCRAM-SHA-256');

  expect(readdirSync(DIST).filter(hasClient)).toEqual(['sharing-worker.js']);
});

function untidyProject(): string {
  const project = tempFolder();
  for (const name of ['api', 'dist', 'skills', 'package.json', '.vscodeignore', '.npmignore']) {
    cpSync(path.join(ROOT, name), path.join(project, name), { recursive: true });
  }
  STRAYS.forEach((name) => writeFileSync(path.join(project, name), ''));
  return project;
}
