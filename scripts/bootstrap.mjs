// usage: bootstrap.mjs SCRIPT.ts [argument...]
// Installs the dependencies if they are missing or out of date, then runs the script. This is plain
// JavaScript with no imports from outside Node, because on a fresh clone there is nothing else.
import { spawnSync } from 'node:child_process';
import console from 'node:console';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import process from 'node:process';
import { fileURLToPath } from 'node:url';

const ROOT = path.join(path.dirname(fileURLToPath(import.meta.url)), '..');
/** The hash of the lockfile that was last installed to the end. */
const RECEIPT = path.join(ROOT, 'node_modules', '.installed-lockfile');

checkNode();
installDependencies();
await runScript();

/** @returns {void} */
function checkNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`Quipu needs Node 20.19 or newer, and this is ${process.version}.`);
  }
}

/** @returns {void} */
function installDependencies() {
  const lockfile = readFileSync(path.join(ROOT, 'package-lock.json'));
  const hash = createHash('sha256').update(lockfile).digest('hex');
  if (existsSync(RECEIPT) && readFileSync(RECEIPT, 'utf8') === hash) {
    return;
  }
  console.error('==> Installing the dependencies');
  rmSync(RECEIPT, { force: true });
  // npm writes this file last. With it, an update in place is safe; without it, start afresh.
  const whole = existsSync(path.join(ROOT, 'node_modules', '.package-lock.json'));
  const verb = whole ? ['install', '--no-save'] : ['ci'];
  // No dependency needs its install script, and one would compile a keychain module for nothing.
  const how = ['--include=dev', '--ignore-scripts'];
  // As `prepare`, this inherits the flags of a global install or of a dry run of `npm pack`.
  const here = ['--global=false', '--location=project', '--dry-run=false'];
  npm([...verb, ...how, ...here, '--no-audit', '--no-fund', '--loglevel=error']);
  writeFileSync(RECEIPT, hash);
}

/**
 * @param {string[]} args
 * @returns {void}
 */
function npm(args) {
  // npm names its own script here. On Windows, `npm` itself could only be started by a shell.
  const script = process.env.npm_execpath ?? '';
  const [program, ...first] = script.endsWith('npm-cli.js') ? [process.execPath, script] : ['npm'];
  const { status, error } = spawnSync(program, [...first, ...args], {
    cwd: ROOT,
    stdio: 'inherit',
  });
  if (status !== 0) {
    fail(`"npm ${args.join(' ')}" failed. ${error?.message ?? 'Its message is above.'}`);
  }
}

/** @returns {Promise<void>} */
async function runScript() {
  // In this process, so that the script itself hears Ctrl-C and sets the exit code.
  const { register } = await import('tsx/cjs/api');
  register();
  process.argv.splice(1, 1);
  const script = process.argv[1] ?? fail('usage: bootstrap.mjs SCRIPT.ts [argument...]');
  createRequire(import.meta.url)(path.resolve(ROOT, script));
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}
