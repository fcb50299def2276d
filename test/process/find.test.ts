import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { findProgram, type FoundProgram } from '../../src/agents/locate/find';
import { isAlive } from '../support/alive';
import { tempFolder } from '../support/sandbox';
import { writeProgram } from './processes';

const AGENT = 'some-agent';

describe('on the inherited PATH', () => {
  it('takes a preferred folder first, and starts no shell', async () => {
    const home = tempFolder();
    writeProgram(`${home}/bin/node`);
    writeProgram(`${home}/bin/${AGENT}`);
    const pinned = writeProgram(`${home}/pinned/${AGENT}`);
    const SHELL = writeProgram(`${home}/shell`, `: > "${home}/started"`);
    const env = { PATH: `${home}/bin`, SHELL };

    expect(await find(AGENT, env, [`${home}/pinned`])).toEqual({ path: pinned, env });
    expect(existsSync(`${home}/started`)).toBe(false);
  });

  it('passes over a file that is not executable', async () => {
    const home = tempFolder();
    writeFileSync(`${home}/${AGENT}`, '');
    const program = writeProgram(`${home}/bin/${AGENT}`);

    expect((await find(AGENT, { PATH: `${home}:${home}/bin` }))?.path).toBe(program);
  });

  it('never uses a relative entry, for the program or for its Node', async () => {
    const home = tempFolder();
    const program = writeProgram(`${home}/bin/${AGENT}`);
    const relative = path.relative(process.cwd(), `${home}/bin`);

    expect(await find(AGENT, { PATH: `${relative}::.` })).toBeUndefined();
    expect(await find(`${relative}/${AGENT}`, { PATH: '' })).toBeUndefined();
    expect((await find(program, { PATH: `.:${home}:node_modules/.bin` }))?.env.PATH).not.toContain(
      '.:',
    );
  });

  it('takes an absolute path, or one in the home folder', async () => {
    const HOME = tempFolder();
    const program = writeProgram(`${HOME}/my tools/${AGENT}`);

    expect((await find(program, {}))?.path).toBe(program);
    expect((await find(`~/my tools/${AGENT}`, { HOME }))?.path).toBe(program);
    expect(await find(`${HOME}/absent`, {})).toBeUndefined();
  });
});

describe("on the login shell's PATH", () => {
  it('merges it with the inherited one, through the noise of a start-up file', async () => {
    const HOME = tempFolder();
    const program = writeProgram(`${HOME}/from shell/${AGENT}`);
    writeProgram(`${HOME}/inherited/node`);
    const profile = [
      'echo "Welcome: /not/a/path"',
      'printf "no newline"',
      'echo oops >&2',
      'read answer',
      'export PATH="$HOME/from shell:."',
    ];
    writeFileSync(`${HOME}/.bash_profile`, profile.join('\n'));

    const found = await find(AGENT, { HOME, SHELL: '/bin/bash', PATH: `${HOME}/inherited` });

    expect(found?.path).toBe(program);
    expect(found?.env.PATH).toBe(`${HOME}/inherited:${HOME}/from shell`);
  });

  it('shows the shell only the given environment', async () => {
    const HOME = tempFolder();
    const SHELL = writeProgram(`${HOME}/shell`, '/usr/bin/env > "$HOME/seen"');

    await find(AGENT, { HOME, SHELL });

    expect(process.env.VITEST).toBeDefined();
    expect(readFileSync(`${HOME}/seen`, 'utf8')).not.toContain('VITEST');
  });

  it('gives up on a shell that hangs, ends it, and looks further', async () => {
    const { env, sleeper } = hangingShell();
    const program = writeProgram(`${env.HOME}/.local/bin/${AGENT}`);

    expect((await find(AGENT, env))?.path).toBe(program);
    await expect.poll(() => isAlive(sleeper())).toBe(false);
  });

  it('can be cancelled', async () => {
    const { env, sleeper } = hangingShell();
    const cancel = new AbortController();
    const finding = findProgram(AGENT, { env, signal: cancel.signal });
    await expect.poll(sleeper, { interval: 5 }).toBeGreaterThan(0);

    cancel.abort(new Error('Cancelled'));

    await expect(finding).rejects.toThrow('Cancelled');
    await expect.poll(() => isAlive(sleeper())).toBe(false);
  });

  it('does without a shell that is missing', async () => {
    expect(await find(AGENT, { SHELL: `${tempFolder()}/absent` })).toBeUndefined();
  });
});

describe('under a version manager', () => {
  it.each(['.nvm/versions/node/*/bin', '.local/share/fnm/node-versions/*/installation/bin'])(
    'takes the newest in %s that has the program, with the Node beside it',
    async (pattern) => {
      const HOME = tempFolder();
      const bin = (version: string) => path.join(HOME, pattern.replace('*', version));
      writeProgram(`${HOME}/system/node`, 'echo system');
      for (const version of ['v9.0.0', 'v22.1.0', 'v24.0.0']) {
        writeProgram(`${bin(version)}/node`, `echo ${version}`);
      }
      writeProgram(`${bin('v9.0.0')}/${AGENT}`, '', '/usr/bin/env node');
      writeProgram(`${bin('v22.1.0')}/${AGENT}`, '', '/usr/bin/env node');

      expect(run(await find(AGENT, { HOME, PATH: `${HOME}/system` }))).toBe('v22.1.0\n');
    },
  );

  it('finds a Node for a program that has none beside it', async () => {
    const NVM_DIR = tempFolder();
    const pinned = tempFolder();
    writeProgram(`${NVM_DIR}/versions/node/v22.1.0/bin/node`, 'echo from nvm');
    writeProgram(`${pinned}/${AGENT}`, '', '/usr/bin/env node');

    expect(run(await find(AGENT, { NVM_DIR, PATH: '' }, [pinned]))).toBe('from nvm\n');
  });
});

function find(name: string, env: NodeJS.ProcessEnv, preferred?: string[]) {
  return findProgram(name, { env, preferred, signal: new AbortController().signal });
}

function run(found: FoundProgram | undefined): string | undefined {
  return found && execFileSync(found.path, { env: found.env, encoding: 'utf8' });
}

function hangingShell() {
  const HOME = tempFolder();
  const SHELL = writeProgram(`${HOME}/shell`, '/bin/sleep 600 & echo $! > "$HOME/pid"; wait');
  return { env: { HOME, SHELL }, sleeper: () => Number(readFileSync(`${HOME}/pid`, 'utf8')) };
}
