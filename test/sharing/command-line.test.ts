import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { Shell } from '../cli/shell';
import { PASSWORD, postgresForFile } from '../support/postgres';
import { Chat, until } from '../support/room';
import { tempFolder } from '../support/sandbox';
import { makeRepository } from '../support/team';

const server = postgresForFile();

function member(name: string, url: string): Shell {
  const shell = new Shell();
  shell.configure({ 'quipu.team.room': 'shop', 'quipu.team.name': name });
  shell.variables.QUIPU_LEDGER_URL = url;
  return shell;
}

async function statusOf(shell: Shell) {
  return JSON.parse((await shell.quipu('team', '--json')).stdout);
}

/** Puts a git first on PATH that notes its environment. The answer takes the notes made so far. */
function watchGit(shell: Shell): () => string {
  const [bin, notes] = [tempFolder(), path.join(shell.root, 'git.txt')];
  const script = `#!/bin/sh\nenv >> '${notes}'\nPATH='${shell.env.PATH}' exec git "$@"\n`;
  writeFileSync(path.join(bin, 'git'), script, { mode: 0o755 });
  shell.variables.PATH = bin + path.delimiter + shell.env.PATH;
  return () => {
    const seen = readFileSync(notes, 'utf8');
    rmSync(notes);
    return seen;
  };
}

describe('sharing on the command line', () => {
  it('founds, admits, syncs, removes and leaves', async () => {
    const { url, sql } = await server.newDatabase();
    const [ann, bob] = [member('Ann', url), member('Bob', url)];
    expect((await ann.quipu('ask', '--yes', 'say Hello from Ann\nwrite a.txt a')).code).toBe(0);
    expect(await sql('SELECT FROM quipu.records')).toHaveLength((await ann.records()).length);
    expect((await bob.quipu('timeline')).stdout).toContain('Hello from Ann');
    const { fingerprint, ...status } = await statusOf(bob);
    expect(status).toMatchObject({ room: 'shop', state: 'inSync', standing: 'waiting', unsent: 0 });
    expect((await ann.quipu('team')).stdout).toContain(`${fingerprint}  calls itself "Bob"`);

    expect(await ann.quipu('team', 'admit', fingerprint, '--name', 'Bobby', '--talk')).toEqual({
      code: 0,
      stdout: `Admitted Bobby (${fingerprint}): human, may talk.\n`,
      stderr: '',
    });
    const serving = bob.start('serve');
    await serving.shows('in sync.');
    expect((await bob.quipu('team')).stdout).toContain('You          Bobby, a member');
    serving.child.kill();
    expect((await serving.ended).stderr).not.toContain('not admitted');
    expect((await ann.quipu('team', 'remove', fingerprint)).code).toBe(0);
    expect((await statusOf(bob)).standing).toBe('removed');

    expect((await bob.quipu('team', 'leave')).stdout).toContain('Left "shop".');
    expect((await statusOf(bob)).state).toBe('notShared');
    expect((await bob.quipu('team', 'sync')).stderr).toContain('"quipu team join" joins it again');
    expect((await bob.quipu('team', 'join')).stdout).toBe('Shared room "shop": in sync.\n');
  });

  it('warns when offline, and sends later', async () => {
    const database = await server.newDatabase();
    const ann = member('Ann', database.url);
    await ann.quipu('team', 'sync');
    const allow = (isAllowed: boolean) =>
      server
        .database('postgres')
        .sql(`ALTER DATABASE ${database.name} CONNECTION LIMIT ${isAllowed ? -1 : 0}`);
    await allow(false);

    const warning = /warning: Shared room "shop": offline, \d+ waiting\. The database has no conn/;
    const outcome = {
      code: 0,
      stdout: expect.stringContaining('Alone'),
      stderr: expect.stringMatching(warning),
    };
    expect(await ann.quipu('ask', 'say Alone')).toEqual(outcome);
    expect(await ann.quipu('timeline')).toEqual(outcome);
    expect((await ann.quipu('team', 'sync')).code).toBe(1);

    await allow(true);
    expect((await ann.quipu('team', 'sync')).code).toBe(0);
    expect(await database.sql(`SELECT FROM quipu.records WHERE patch LIKE '%Alone%'`)).not.toEqual(
      [],
    );
  });

  it('serves, tells of changes and forged rows, and keeps the URL from all that it starts', async () => {
    const database = await server.newDatabase();
    const ann = member('Ann', database.url);
    const run = ann.start('serve', '--trace');
    await run.shows('Shared room "shop": in sync.');
    const chat = await Chat.begin(await ann.join());
    await chat.ask('sneak env > ../agent.txt');
    await chat.room.run({ type: 'runShell', scope: chat.scope, command: 'env > ../shell.txt' });
    await until(() => chat.rows.find((row) => row.kind === 'shell' && row.end));
    const seen = ['agent.txt', 'shell.txt'].map((name) =>
      readFileSync(path.join(ann.root, name), 'utf8'),
    );
    seen.forEach((text) => expect(text).toContain('QUIPU_HOME'));

    // From here on only the holder knows the URL.
    delete ann.variables.QUIPU_LEDGER_URL;
    await database.sql(`UPDATE quipu.records SET patch = '{}' WHERE verb = 'member.announced'`);
    const ledger = JSON.stringify(await ann.timeline());
    const report = 'has a patch that does not match its hash. The copy here is unchanged.';
    expect((await ann.quipu('team')).stdout).toContain(report);
    expect(await ann.quipu('verify')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(report),
    });
    await run.shows(report);

    ann.configure({ 'quipu.team.room': 'another' });
    await run.shows('not syncing. This room has joined "shop", so it cannot join "another".');
    expect([...seen, ledger, run.stdout, run.stderr].join()).not.toContain(PASSWORD);
  });

  // The stand-in for git is a shell script.
  it.runIf(process.platform !== 'win32')(
    'keeps the URL from git, with or without a room',
    async () => {
      const ann = member('Ann', (await server.newDatabase()).url);
      writeFileSync(ann.file('a.txt'), 'a\n');
      makeRepository(ann);
      const environmentsOfGit = watchGit(ann);

      for (const command of [
        ['ask', '--yes', 'run git clean -f'],
        ['policy', 'check', 'Bash(git clean -f)'],
        ['ask', '--yes', 'write b.txt b'],
        ['why', 'b.txt:1'],
      ]) {
        expect((await ann.quipu(...command)).code).toBe(0);
        const seen = environmentsOfGit();
        expect(seen, command.join(' ')).toContain('QUIPU_HOME');
        expect.soft(seen.includes(PASSWORD), command.join(' ')).toBe(false);
      }
    },
  );

  it('refuses half a set-up, a repository’s setting and an agent', async () => {
    const database = await server.newDatabase();
    const shell = new Shell();
    const failure = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });
    expect((await shell.quipu('team')).stdout).toMatch(/not shared\nFingerprint +[0-9a-f]{32}\n/);
    expect(readdirSync(shell.home)).not.toContain('rooms');

    shell.variables.QUIPU_LEDGER_URL = database.url;
    shell.configureRepository({ 'quipu.team.room': 'shop' });
    expect(await shell.quipu('ask', 'hi')).toMatchObject(failure('settings lack quipu.team.room'));
    expect(await database.sql(`SELECT FROM pg_namespace WHERE nspname = 'quipu'`)).toEqual([]);

    // Leaving asks for no access, so it cannot begin by joining.
    expect(await shell.quipu('team', 'leave')).toMatchObject(failure('has not joined'));

    delete shell.variables.QUIPU_LEDGER_URL;
    shell.configure({ 'quipu.team.room': 'shop' });
    expect(await shell.quipu('serve')).toMatchObject(failure('QUIPU_LEDGER_URL is not set'));

    expect(await shell.quipu('team', 'join', database.url)).toMatchObject({
      code: 2,
      stderr: expect.not.stringContaining(PASSWORD),
    });

    shell.variables.QUIPU_AGENT = '1';
    expect(await shell.quipu('team')).toMatchObject(failure('an agent may not act as the owner'));
  });
});
