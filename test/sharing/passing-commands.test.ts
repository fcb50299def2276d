// Commands that open a shared room and close it again, with no window or server to keep it in sync.
import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { RigShell } from '../cli/rig-shell';
import { Shell } from '../cli/shell';
import { SECRET } from '../support/erasure';
import { postgresForFile } from '../support/postgres';
import { knot } from '../support/rig';
import { Chat } from '../support/room';

const server = postgresForFile();

function member<Kind extends Shell>(shell: Kind, name: string, url: string): Kind {
  shell.configure({ 'quipu.team.room': 'shop', 'quipu.team.name': name });
  shell.variables.QUIPU_LEDGER_URL = url;
  return shell;
}

function eraseSecret(shell: Shell, flag: string) {
  const run = shell.start('erase', '--text', flag);
  run.child.stdin.end(SECRET);
  return run.ended;
}

it('says where a home stands, and gives a new conversation the latest notes', async () => {
  const { url } = await server.newDatabase();
  const [ann, bob] = [member(new Shell('--tools'), 'Ann', url), member(new Shell(), 'Bob', url)];

  const first = await ann.quipu('ask', '--yes', 'tool add-note {"body":"Run make check."}');
  expect(first.stderr).toContain('now shared as "shop". You are its founder and only member.');
  expect((await bob.quipu('export')).stderr).toContain('this room has never synced');
  expect((await bob.quipu('why', 'abc')).stderr).toContain('"quipu team sync" fetches');

  const { stderr } = await bob.quipu('ask', 'say Hi.');
  expect(stderr).toContain('has joined the shared room "shop".\nThis home is not admitted yet.');
  expect(bob.prompts[0].blocks.join()).toContain('Run make check.');
  expect((await ann.quipu('timeline')).stderr).toBe(
    'Waiting to be admitted: 1 key. See "quipu team".\n',
  );
});

it('erases a text before it is sent, and also in records that it has yet to fetch', async () => {
  const { url, sql } = await server.newDatabase();
  const [ann, bob] = [member(new Shell(), 'Ann', url), member(new Shell(), 'Bob', url)];
  await ann.quipu('team', 'sync');
  await bob.quipu('ask', `say Bob has ${SECRET}`);
  delete ann.variables.QUIPU_LEDGER_URL;
  await ann.quipu('ask', `say Ann has ${SECRET}`);
  ann.variables.QUIPU_LEDGER_URL = url;
  await sql(`ALTER TABLE quipu.records ADD CHECK (patch NOT LIKE '%Ann has ${SECRET}%')`);

  expect(await eraseSecret(ann, '--dry-run')).toMatchObject({ code: 0 });
  const { code, stdout, stderr } = await eraseSecret(ann, '--yes');

  expect(stdout).toMatch(/^(Erased the content of \d+ records?\.\n){2}$/);
  expect(stderr).not.toContain('warning');
  expect(code).toBe(0);
  expect(await sql(`SELECT verb FROM quipu.records WHERE patch LIKE '%${SECRET}%'`)).toEqual([]);
});

it('sends a rig’s runs before --until-idle exits, or warns that it cannot', async () => {
  const database = await server.newDatabase();
  const shell = member(new RigShell(knot('price', 'menus', ['say Priced.'])), 'Ann', database.url);
  shell.variables.QUIPU_LEDGER_URL = `${database.url}_missing`;
  expect((await shell.untilIdle()).stderr).toContain('warning: Shared room "shop": offline');

  shell.variables.QUIPU_LEDGER_URL = database.url;
  shell.write({ 'menus/lunch.md': 'Soup' });
  expect((await shell.untilIdle()).code).toBe(0);
  expect(await database.sql('SELECT FROM quipu.records')).toHaveLength(
    (await shell.records()).length,
  );
});

it('sends a revocation and an import before it exits', async () => {
  const { url, sql } = await server.newDatabase();
  const [ann, other] = [member(new Shell(), 'Ann', url), new Shell()];
  const sent = (verb: string) => sql(`SELECT FROM quipu.records WHERE verb = '${verb}'`);
  const chat = await Chat.begin(await ann.join());
  const turn = await chat.send('write a.txt hello');
  const remember = { rules: ['Edit(*.txt)'], for: 'room' as const };
  const approval = await chat.request();
  await chat.room.run({ type: 'settle', approval, decision: 'allow', place: 'panel', remember });
  await chat.ending(turn);
  await chat.room.close();
  await ann.quipu('team', 'sync');

  const [id] = (await ann.quipu('policy', 'list')).stdout.split(' ');
  await ann.quipu('policy', 'revoke', id);
  expect(await sent('rule.revoked')).toHaveLength(1);

  await other.quipu('notes', 'add', 'Use tabs.');
  writeFileSync(ann.file('other.jsonl'), (await other.quipu('export')).stdout);
  await ann.quipu('import', 'other.jsonl');
  expect(await sent('ledger.imported')).toHaveLength(1);
});

it('asks in a folder that has no URL, though the user’s settings name a shared room', async () => {
  const shell = new Shell();
  shell.configure({ 'quipu.team.room': 'shop' });

  expect(await shell.quipu('ask', 'say Hi.')).toEqual({
    code: 0,
    stdout: 'Hi.\n',
    stderr: expect.stringMatching(/warning: .* QUIPU_LEDGER_URL is not set/),
  });
});
