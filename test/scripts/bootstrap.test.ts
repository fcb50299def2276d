import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { ROOT, tempFolder } from '../support/sandbox';

const NPM = `
console.log('npm', process.argv[2]);
process.exitCode = Number(process.env.NPM_EXIT);
if (process.exitCode === 0) require('fs').writeFileSync('node_modules/.package-lock.json', '');`;

it('installs at first, again when the lockfile changes, and not otherwise', () => {
  const { project, start } = freshProject();

  expect(start().stdout).toBe('npm ci\nran with --flag\n');
  expect(start().stdout).toBe('ran with --flag\n');
  writeFileSync(`${project}/package-lock.json`, 'changed');
  expect(start().stdout).toBe('npm install\nran with --flag\n');
});

it('stops after a failed install, and starts it afresh the next time', () => {
  const { start } = freshProject();

  expect(start('1')).toMatchObject({ status: 1, stdout: 'npm ci\n' });
  expect(start().stdout).toBe('npm ci\nran with --flag\n');
});

function freshProject() {
  const project = tempFolder();
  cpSync(`${ROOT}/scripts/bootstrap.mjs`, `${project}/scripts/bootstrap.mjs`);
  mkdirSync(`${project}/node_modules`);
  symlinkSync(`${ROOT}/node_modules/tsx`, `${project}/node_modules/tsx`, 'junction');
  writeFileSync(`${project}/package-lock.json`, 'first');
  writeFileSync(`${project}/npm-cli.js`, NPM);
  writeFileSync(`${project}/task.ts`, "console.log('ran with', process.argv[2] as string);");
  const start = (NPM_EXIT = '0') =>
    spawnSync(process.execPath, ['scripts/bootstrap.mjs', 'task.ts', '--flag'], {
      cwd: project,
      env: { npm_execpath: `${project}/npm-cli.js`, NPM_EXIT },
      encoding: 'utf8',
    });
  return { project, start };
}
