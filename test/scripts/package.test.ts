import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { runInNewContext } from 'node:vm';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, it } from 'vitest';
import { noticesFor } from '../../scripts/support/notices';
import type { Job, Outcome } from '../../src/webview/markdown/highlighting/job';
import { FOR_THE_COMMAND_LINE, STRAYS } from '../install/contents';
import { DIST, ROOT, tempFolder } from '../support/sandbox';

it('puts every bundle in the VSIX, and nothing stray', async () => {
  const files = await listFiles({ cwd: untidyProject(), packageManager: PackageManager.None });

  expect(files).toEqual(
    expect.arrayContaining([
      ...FOR_THE_COMMAND_LINE,
      'api/quipu.d.ts',
      'skills/knot-init/SKILL.md',
      'dist/extension.js',
      expect.stringMatching(/^dist\/parts\/bridge-\w+\.js$/),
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

it('carries the licences of what is bundled', () => {
  const notices = readFileSync(path.join(DIST, 'third-party-notices.txt'), 'utf8');

  expect(notices).toMatch(/^@vscode\/codicons \S+ \(CC-BY-4\.0\)$/m);
  expect(notices).toMatch(/^zod \S+ \(MIT\)\n\nMIT License/m);
  expect(notices).toMatch(/^@vscode\/tree-sitter-wasm \S+ \(MIT\)$/m);
  expect(notices).toMatch(/^pgpass \S+ \(MIT\)\n\nCopyright/m);
  expect(notices).toMatch(/^Covers: terraform\nLicence: MPL-2\.0/m);
  expect(notices).toContain('Emscripten');
  expect(notices).toMatch(/^Covers: toml\nLicence: .*\n\nPermission to copy/m);
  expect(notices).toMatch(/^Covers: yaml\nLicence: MIT/m);
  expect(notices).not.toMatch(/^vitest /m);
});

it('refuses to bundle a package or a grammar whose licence it does not have', async () => {
  const bare = path.join(tempFolder(), 'node_modules', 'bare').replaceAll(path.sep, '/');
  mkdirSync(bare, { recursive: true });
  writeFileSync(`${bare}/package.json`, '{"name": "bare", "version": "1.0.0", "license": "MIT"}');
  const files = [`${bare}/index.js`, 'node_modules/@shikijs/langs/dist/cobol.mjs'];

  await expect(noticesFor(files)).rejects.toThrow('Add the licence of bare, cobol to a file in');
});

it('colours C++ without the grammar of GLSL, which has no licence', async () => {
  const script = readFileSync(path.join(DIST, 'highlighter.js'), 'utf8');
  const code = 'auto shader = R"glsl(void main() {})glsl";\nreturn 1;';
  const job: Job = { code, language: 'cpp', theme: { name: 'dark', kind: 'dark' } };

  const outcome = await new Promise<Outcome>((postMessage) => {
    const addEventListener = (_: string, listener) => listener({ data: job });
    runInNewContext(script, { self: { addEventListener, postMessage }, structuredClone });
  });

  expect(script.includes('gl_FragCoord')).toBe(false);
  const keyword = { text: 'return ', color: expect.any(String) };
  expect(outcome).toEqual({ tokens: expect.arrayContaining([keyword]) });
});

it('has the PostgreSQL client in the sharing worker alone', () => {
  const hasClient = (name: string): boolean =>
    name.endsWith('.js') && readFileSync(path.join(DIST, name), 'utf8').includes('SCRAM-SHA-256');

  const names = readdirSync(DIST, { recursive: true, encoding: 'utf8' });
  expect(names.filter(hasClient)).toEqual(['sharing-worker.js']);
});

function untidyProject(): string {
  const project = tempFolder();
  for (const name of ['api', 'dist', 'skills', 'package.json', '.vscodeignore']) {
    cpSync(path.join(ROOT, name), path.join(project, name), { recursive: true });
  }
  STRAYS.forEach((name) => writeFileSync(path.join(project, name), ''));
  return project;
}
