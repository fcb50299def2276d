import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Chat, viewOf } from '../support/room';
import { scriptedServer } from '../support/scripted-agent';
import { Shell } from './shell';

describe('policy check', () => {
  test.each([
    ['Bash(npm test)', 'allow', 'Bash(npm test*) in user settings'],
    ['Bash(npm publish)', 'ask', 'the preset "ask"'],
    ['Read(.env)', 'deny', 'default "env-files"'],
    ['Read(.env.example)', 'allow', 'the preset "ask"'],
    ['Edit(.vscode/tasks.json)', 'ask', 'grant power'],
    ['WebFetch(https://example.com/a)', 'deny', 'WebFetch(domain:example.com) in user settings'],
    ['mcp__notes__add', 'allow', 'mcp__notes in user settings'],
  ])('%s prints %s and then the rule, and creates nothing', async (call, verdict, rule) => {
    const shell = new Shell();
    const allow = ['Bash(npm test*)', 'Edit', 'mcp__notes'];
    shell.configure({ 'quipu.permissions': { allow, deny: ['WebFetch(domain:example.com)'] } });
    const { code, stdout, stderr } = await shell.quipu('policy', 'check', call);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout.split('\n').slice(0, 2)).toEqual([verdict, expect.stringContaining(rule)]);
    expect(readdirSync(shell.home)).toEqual(['settings.json']);
    expect(readdirSync(shell.folder)).toEqual([]);
  });

  test('lists the parts of a line, each with its verdict', async () => {
    const { stdout } = await new Shell().quipu('policy', 'check', 'Bash(npm test && cat .env)');
    expect(stdout).toMatch(/^deny\n/);
    expect(stdout).toMatch(/^ {2}ask +Bash\(npm test\)/m);
    expect(stdout).toMatch(/^ {2}deny +Read\(\.env\)/m);
  });

  test('lets the repository tighten the rules, and says that it cannot loosen them', async () => {
    const shell = new Shell();
    shell.configure({ 'quipu.permissions': { preset: 'edits' } });
    shell.configureRepository({
      'quipu.permissions': {
        preset: 'bypass',
        allow: ['WebFetch'],
        deny: ['Edit(docs/**)'],
        withoutDefaults: ['env-files'],
      },
    });
    const calls = ['Edit(a.txt)', 'Edit(docs/a.md)', 'WebFetch(example.com)', 'Read(.env)'];
    const outcomes = await Promise.all(calls.map((call) => shell.quipu('policy', 'check', call)));
    const verdicts = outcomes.map(({ stdout }) => stdout.split('\n')[0]);
    expect(verdicts).toEqual(['allow', 'deny', 'ask', 'deny']);
    expect(outcomes[0].stderr).toContain('A repository can only tighten');
  });

  test('reports a malformed rule, which fails closed', async () => {
    const shell = new Shell();
    shell.configure({ 'quipu.permissions': { deny: ['Read(secrets'] } });
    expect(await shell.quipu('policy', 'check', 'Read(a.txt)')).toEqual({
      code: 0,
      stdout: expect.stringMatching(/^deny\nthe malformed rule/),
      stderr: expect.stringMatching(/^warning: .*"Read\(secrets".*closing parenthesis/),
    });
  });

  test('gives no verdict while the repository’s settings are not valid JSON', async () => {
    const shell = new Shell();
    shell.configureRepository({});
    writeFileSync(shell.file('.vscode/settings.json'), '{\n"quipu.permissions": {');
    const stderr = expect.stringMatching(/\.vscode.settings\.json:2:\d+: Not valid JSON/);
    const outcome = await shell.quipu('policy', 'check', 'Read(a.txt)');
    expect(outcome).toEqual({ code: 1, stdout: '', stderr });
  });
});

describe('a remembered rule', () => {
  /** Leaves the room open, as an editor would. */
  async function remember(shell: Shell, reach: 'room' | 'conversation') {
    const chat = await Chat.begin(await shell.join());
    const turn = await chat.send('write a.txt hello');
    await chat.room.run({
      type: 'settle',
      approval: await chat.request(),
      decision: 'allow',
      place: 'panel',
      remember: { rules: ['Edit(*.txt)'], for: reach },
    });
    await chat.ending(turn);
    const { stdout } = await shell.quipu('policy', 'list');
    return { room: chat.room, listing: stdout, id: stdout.split(' ')[0] };
  }

  test('is listed, counts and can be revoked while another process holds the room', async () => {
    const shell = new Shell();
    const { room, listing, id } = await remember(shell, 'room');
    expect(listing).toMatch(/^[0-9a-f]{10} {2}[\d-]{10} {2}Edit\(\*\.txt\) {2}for this room\n$/);
    expect((await shell.quipu('policy', 'check', 'Edit(b.txt)')).stdout).toBe(
      'allow\nEdit(*.txt) remembered for this room\n',
    );
    expect((await shell.quipu('policy', 'revoke', id)).code).toBe(0);
    await expect.poll(() => viewOf(room).remembered).toEqual([]);
  });

  test('of one conversation is listed with its title, and counts nowhere else', async () => {
    const shell = new Shell();
    const { listing } = await remember(shell, 'conversation');
    expect(listing).toContain('for the conversation "write a.txt hello"');
    expect((await shell.quipu('policy', 'check', 'Edit(b.txt)')).stdout).toMatch(/^ask\n/);
  });

  test('can be revoked, and the timeline tells of both', async () => {
    const shell = new Shell();
    const { room, id } = await remember(shell, 'room');
    await room.close();
    expect((await shell.quipu('policy', 'revoke', id)).stdout).toBe('Revoked Edit(*.txt)\n');

    expect((await shell.quipu('policy', 'check', 'Edit(b.txt)')).stdout).toMatch(/^ask\n/);
    expect(await shell.quipu('policy', 'list')).toMatchObject({ code: 0, stdout: '' });
    expect((await shell.quipu('policy', 'revoke', id)).stderr).toContain('No remembered rule');
    expect((await shell.quipu('timeline')).stdout).toMatch(
      /always allows Edit\(\*\.txt\) in this room.*revokes the rule Edit\(\*\.txt\)/s,
    );
    expect((await shell.quipu('why', id)).stdout).toMatch(/always allows.*> write a\.txt/s);
  });

  test('cannot be revoked by an agent', async () => {
    const shell = new Shell();
    const { room, listing, id } = await remember(shell, 'room');
    await room.close();
    shell.variables.QUIPU_AGENT = '1';
    const stderr = expect.stringContaining('may not act as the owner');
    expect(await shell.quipu('policy', 'revoke', id)).toMatchObject({ code: 1, stderr });
    expect((await shell.quipu('policy', 'list')).stdout).toBe(listing);
  });
});

describe('ask', () => {
  test('--yes never allows what is denied, and the rule is named', async () => {
    const shell = new Shell();
    writeFileSync(shell.file('.env'), 'TOKEN=made-up\n');
    const { code, stderr } = await shell.quipu('ask', '--yes', 'write .env gone\nsay Done');
    expect(code).toBe(0);
    expect(stderr).toMatch(/Edit\(\.env\): denied\n {2}Rule: .*"env-files"/);
    expect(await shell.patchesOf('tool.approved')).toEqual([]);
    expect((await shell.quipu('timeline')).stdout).toMatch(/forbids Edit\(\.env\) \(.*"env-files"/);
  });

  test('follows the turn in which the agent is told of a denial', async () => {
    const { code, stdout } = await new Shell().quipu('ask', 'read .env');
    expect(code).toBe(0);
    expect(stdout).toMatch(/^You said: Quipu denied Read\(\.env\)/);
  });

  test('applies a changed rule to the next call', async () => {
    const shell = new Shell();
    shell.configureRepository({});
    const tighter = JSON.stringify({ 'quipu.permissions': { deny: ['Edit(b.txt)'] } });
    const script = [`write .vscode/settings.json ${tighter}`, 'write a.txt x', 'write b.txt x'];
    await shell.quipu('ask', '--yes', script.join('\n'));
    expect(['a.txt', 'b.txt'].filter((name) => existsSync(shell.file(name)))).toEqual(['a.txt']);
  });

  test('warns once of a malformed rule', async () => {
    const shell = new Shell();
    shell.configure({ 'quipu.permissions': { allow: ['Edit(a.txt'] } });
    const { stderr } = await shell.quipu('ask', 'write a.txt x');
    expect(stderr.match(/warning: .*"Edit\(a\.txt" in user settings/g)).toHaveLength(1);
    expect(existsSync(shell.file('a.txt'))).toBe(false);
  });

  test('warns of what weakens the agent’s gate', async () => {
    const shell = new Shell();
    shell.configure({ 'quipu.agentServers': { copilot: scriptedServer(shell.agentState) } });
    mkdirSync(shell.file('.github/copilot'), { recursive: true });
    writeFileSync(shell.file('.github/copilot/settings.json'), '{"disableAllHooks": true}');
    const { stderr } = await shell.quipu('ask', '--agent', 'copilot', 'hi');
    expect(stderr).toMatch(/^warning: .*disableAllHooks/m);
  });

  test('fails when a denied call gets past the gate', async () => {
    const shell = new Shell();
    shell.configure({ 'quipu.permissions': { deny: ['Bash(touch *)'] } });
    const { code, stderr } = await shell.quipu('ask', 'sneak touch a.txt\nwait');
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /without passing the gate\n {2}Rule: Bash\(touch \*\).*stopped the turn/s,
    );
    expect((await shell.quipu('timeline')).stdout).toContain(
      'finds that Bash(touch a.txt) ran without passing the gate; the rules forbid it',
    );
  });
});

test('the defaults cover a sign-in that the settings have moved, and the usual home', async () => {
  const shell = new Shell();
  const codex = { command: 'codex-acp', env: { CODEX_HOME: shell.file('work') } };
  shell.configure({ 'quipu.agentServers': { codex, wrong: 1 } });
  const check = async (call: string) => (await shell.quipu('policy', 'check', call)).stdout;

  expect(await check('Bash(cat work/auth.json)')).toMatch(/^deny[^]*agent-sign-ins/);
  expect(await check('Edit(~/.quipu/settings.json)')).toMatch(/^deny[^]*quipu-home/);
});
