import { execFileSync } from 'node:child_process';
import { readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { writeProgram } from '../process/processes';
import { tempFolder } from '../support/sandbox';
import { copyOfCheckout, runTypeScript } from './checkout';

/** Lays a prefix out as conda-forge does, with a `node` that prints its arguments one a line. */
const CONDA = `
PATH=/usr/bin:/bin
echo "$@" > "$0.arguments"
mkdir -p "$5/bin" "$5/share/code-server/out/node"
touch "$5/share/code-server/out/node/entry.js" "$5/bin/code-server"
printf '#!/bin/sh\\nshift; printf "%%s\\\\n" "$@"' > "$5/bin/node"
chmod +x "$5/bin/node" "$5/bin/code-server"`;

describe('code-server', () => {
  it('is installed once, from conda-forge only, with a launcher that keeps spaces', () => {
    const checkout = copyOfCheckout();
    const PATH = tempFolder();
    const conda = writeProgram(`${PATH}/micromamba`, CONDA);

    const first = provide(checkout, 'codeServer', { PATH });
    rmSync(conda);
    const second = provide(checkout, 'codeServer', { PATH });

    expect(first.stderr).toContain('Installing code-server 4.114 from conda-forge');
    expect(readFileSync(`${conda}.arguments`, 'utf8')).toContain(
      '--override-channels --channel conda-forge code-server=4.114',
    );
    expect(second.stdout).toBe(first.stdout);
    expect(execFileSync(second.stdout.trim(), ['a b', 'c'], { encoding: 'utf8' })).toBe('a b\nc\n');
  });

  it('does not count as installed after an install that broke off', () => {
    const checkout = copyOfCheckout();
    const PATH = tempFolder();
    const conda = writeProgram(`${PATH}/conda`, `${CONDA}\nexit 7`);
    expect(provide(checkout, 'codeServer', { PATH }).stderr).toContain('exit code 7');
    rmSync(conda);

    const { status, stderr } = provide(checkout, 'codeServer', { PATH });

    expect(status).toBe(1);
    expect(stderr).toMatch(/needs micromamba, mamba or conda[^]*npm run setup/);
  });

  it('is taken from CODE_SERVER before PATH, and a wrong value is an error', () => {
    const checkout = copyOfCheckout();
    const PATH = tempFolder();
    const onPath = writeProgram(`${PATH}/code-server`);
    const chosen = writeProgram(`${PATH}/chosen`);

    expect(provide(checkout, 'codeServer', { PATH }).stdout).toBe(`${onPath}\n`);
    expect(provide(checkout, 'codeServer', { PATH, CODE_SERVER: chosen }).stdout).toBe(
      `${chosen}\n`,
    );
    expect(provide(checkout, 'codeServer', { PATH, CODE_SERVER: '/absent' }).stderr).toContain(
      'CODE_SERVER is set to "/absent", which is not a program.',
    );
  });
});

describe("a program from the system's packages", () => {
  const SUDO = 'shift; exec "$@"';

  it('is installed after the lists are updated', () => {
    const PATH = tempFolder();
    writeProgram(`${PATH}/true`);
    writeProgram(`${PATH}/sudo`, SUDO);
    writeProgram(`${PATH}/apt-get`, `echo "$@" >> "$0.log"; /bin/cp "$0" "${PATH}/rg"`);

    expect(provide(copyOfCheckout(), 'ripgrep', { PATH }).stdout).toBe(`${PATH}/rg\n`);
    expect(readFileSync(`${PATH}/apt-get.log`, 'utf8')).toMatch(/^update.*\ninstall .* ripgrep\n$/);
  });

  it('comes with the command to run when it cannot be installed', () => {
    const PATH = tempFolder();
    writeProgram(`${PATH}/apt-get`, 'exit 100');

    const { status, stderr } = provide(copyOfCheckout(), 'ripgrep', { PATH });

    expect(status).not.toBe(0);
    expect(stderr).toMatch(/Run: sudo apt-get update -qq && sudo apt-get install .* ripgrep/);
  });
});

describe('PostgreSQL', () => {
  it('is the folder that initdb on PATH leads to, if the server is there too', () => {
    const [PATH, bin] = [tempFolder(), tempFolder()];
    symlinkSync(writeProgram(`${bin}/initdb`), `${PATH}/initdb`);
    writeProgram(`${bin}/postgres`);

    const { stdout } = provide(copyOfCheckout(), 'postgresBin', { PATH }, 'postgres');

    expect(stdout).toBe(`${realpathSync(bin)}\n`);
  });
});

function provide(checkout: string, name: string, env: NodeJS.ProcessEnv, module = 'programs') {
  const main = `async () => console.log(await require('./scripts/setup/${module}').${name}())`;
  return runTypeScript(checkout, ['-e', `require('./scripts/support/run').runMain(${main})`], env);
}
