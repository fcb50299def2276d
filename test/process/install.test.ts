import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { installedBinFolder, installPackage } from '../../src/agents/locate/install';
import { isAlive } from '../support/alive';
import { tempFolder } from '../support/sandbox';
import { PACKAGE, startRegistry } from './registry';

const PIN = { package: PACKAGE, version: '1.0.0' };
const BUILDS = 'fs.writeFileSync("built.txt", "built")';

it('installs the exact version, runs its install script, and reports progress', async () => {
  const options = await optionsFor(BUILDS);
  const progress: string[] = [];
  // With this, an npm that knows `allowScripts` refuses a script that is not listed there.
  const env = { ...options.env, npm_config_strict_allow_scripts: 'true' };

  await installPackage(PIN, { ...options, env, onProgress: (line) => progress.push(line) });

  expect(runInstalled(options.installs)).toBe('1.0.0 built\n');
  expect(progress).toContain('Fetched agent-1.0.0.tgz');
  expect(readdirSync(options.notes)).toEqual([]);
});

it('is safe twice at once, and needs no npm once installed', async () => {
  const options = await optionsFor(BUILDS);

  await Promise.all([installPackage(PIN, options), installPackage(PIN, options)]);
  await installPackage(PIN, { ...options, env: {} });

  expect(runInstalled(options.installs)).toBe('1.0.0 built\n');
  expect(readdirSync(options.installs)).toHaveLength(1);
});

it('repairs a damaged install, and clears away what a crash left long ago', async () => {
  const options = await optionsFor(BUILDS);
  const bin = installedBinFolder(options.installs, PIN);
  const [old, recent] = ['old', 'recent'].map((name) => `${options.installs}/.partial-${name}`) as [
    string,
    string,
  ];
  [bin, old, recent].forEach((folder) => mkdirSync(folder, { recursive: true }));
  rmSync(bin, { recursive: true });
  utimesSync(old, 0, 0);

  await installPackage(PIN, options);

  expect(runInstalled(options.installs)).toBe('1.0.0 built\n');
  expect([old, recent].filter(existsSync)).toEqual([recent]);
});

it.each([
  ['an unknown version', '9.9.9', BUILDS, /No matching version found for @fixture\/agent@9\.9\.9/],
  [
    'a failing script',
    '1.0.0',
    'console.error("no binary for you"); process.exit(1)',
    /no binary for you/,
  ],
])("passes on npm's message for %s, and leaves nothing", async (_, version, script, message) => {
  const options = await optionsFor(script);

  await expect(installPackage({ ...PIN, version }, options)).rejects.toThrow(message);
  expect(readdirSync(options.installs)).toEqual([]);
});

it('leaves no file and no process when cancelled', async () => {
  const pidFile = path.join(tempFolder(), 'pid');
  const hangs = `fs.writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); setInterval(() => {}, 1000)`;
  const options = await optionsFor(hangs);
  const cancel = new AbortController();
  const scriptPid = () => Number(readFileSync(pidFile, 'utf8'));

  const installing = installPackage(PIN, { ...options, signal: cancel.signal });
  await expect.poll(scriptPid).toBeGreaterThan(0);
  expect(existsSync(installedBinFolder(options.installs, PIN))).toBe(false);
  cancel.abort(new Error('Cancelled'));

  await expect(installing).rejects.toThrow('Cancelled');
  expect(isAlive(scriptPid())).toBe(false);
  expect(readdirSync(options.installs)).toEqual([]);
});

it('says so when there is no npm', async () => {
  const options = await optionsFor(BUILDS);

  await expect(installPackage(PIN, { ...options, env: { PATH: '' } })).rejects.toThrow(
    'Installing @fixture/agent@1.0.0 needs npm, which was not found.',
  );
});

async function optionsFor(postinstall: string) {
  const home = tempFolder();
  return {
    installs: path.join(home, 'my installs'),
    notes: path.join(home, 'notes'),
    env: {
      HOME: home,
      PATH: process.env.PATH,
      npm_config_registry: await startRegistry(postinstall),
    },
    signal: new AbortController().signal,
    onProgress: () => undefined,
  };
}

function runInstalled(installs: string): string {
  return execFileSync(path.join(installedBinFolder(installs, PIN), 'agent'), { encoding: 'utf8' });
}
