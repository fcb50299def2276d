import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { NOTE_TOOLS, stdioServer } from '../inspect/support';
import { isAlive } from '../support/alive';
import { codexTool } from '../support/real-agents/agents/codex';
import { call, MCP_SERVER } from '../support/real-agents/agents/profile';
import { REAL_TYPES, writeFiles } from '../support/real-agents/prepare';
import { LONG_COMMAND, realSite } from '../support/real-agents/site';
import { until, type Chat } from '../support/room';
import { tempFolder } from '../support/sandbox';
import { Member } from '../support/team';

/** These two end what a command leaves behind, but can stop waiting for the command. */
const IN_BACKGROUND = {
  codex: codexTool('exec_command', { cmd: LONG_COMMAND, yield_time_ms: 250 }),
  gemini: call('run_shell_command', { command: LONG_COMMAND, is_background: true }),
};

function inspect({ room, view }: Chat) {
  return room.run({ type: 'inspectAgent', agent: view.agents[0].id });
}

/** Allows each request until the condition holds. */
function allowUntil<Value>(chat: Chat, read: () => Value | Promise<Value>) {
  return until(async () => {
    await Promise.all(chat.view.approvals.map(({ id }) => chat.settle(id, 'allow')));
    return read();
  });
}

function allowToEnd(chat: Chat, turn: string) {
  return allowUntil(chat, () => chat.endings.find((ending) => ending.turn === turn));
}

test('Claude Code reports its subagent, and keeps a background command', async () => {
  const { site, model, tools } = await realSite('claude');
  const waitFor = (file: string) => `until [ -e ${file} ]; do sleep 0.1; done`;
  const prompt = model.script('Wait for the signal', tools.shell(waitFor('found')));
  const task = { subagent_type: 'general-purpose', description: 'Find the parser', prompt };
  const chat = await site.chat();

  const turn = await chat.send(
    model.script(
      'Delegate this',
      call('Agent', { ...task, run_in_background: false }),
      tools.shell(waitFor('done')),
      call('Bash', { command: LONG_COMMAND, run_in_background: true }),
    ),
  );
  const waiting = (file: string) => async () =>
    (await inspect(chat)).processes.find(({ commandLine }) => commandLine.includes(waitFor(file)));
  expect(await allowUntil(chat, waiting('found'))).toMatchObject({ isForeground: true });
  expect((await inspect(chat)).subagents).toMatchObject([
    { kind: 'general-purpose', task: 'Find the parser', state: 'running' },
  ]);

  writeFileSync(site.file('found'), '');
  await allowUntil(chat, waiting('done'));
  expect((await inspect(chat)).subagents).toMatchObject([{ state: 'finished' }]);

  writeFileSync(site.file('done'), '');
  await allowToEnd(chat, turn);
  await expect
    .poll(() => inspect(chat))
    .toMatchObject({
      subagents: [],
      ownServer: 'connected',
      processes: expect.arrayContaining([
        expect.objectContaining({
          commandLine: LONG_COMMAND,
          isHelper: false,
          isForeground: false,
        }),
      ]),
    });
});

test('Claude Code does not say when a background subagent ends', async () => {
  const { site, model, tools } = await realSite('claude');
  const prompt = model.script('Follow the notes', tools.shell(LONG_COMMAND));
  const task = { subagent_type: 'general-purpose', description: 'Keep watch', prompt };
  const chat = await site.chat();

  await chat.send(model.script('Delegate this', call('Agent', task)));

  await allowUntil(chat, async () => (await inspect(chat)).subagents[0]?.state === 'detached');
  expect((await inspect(chat)).subagents).toMatchObject([{ task: 'Keep watch' }]);
});

test.each(REAL_TYPES)('%s has its server listed, and its helpers told apart', async (type) => {
  const notes = stdioServer(tempFolder());
  const { site, model, tools } = await realSite(type, { mcp: notes.entry });
  const chat = await site.chat();
  const server = { agent: chat.view.agents[0].id, server: MCP_SERVER };

  expect(await chat.room.run({ type: 'listServers', agent: server.agent })).toMatchObject({
    servers: [{ name: MCP_SERVER, state: 'configured', transport: 'stdio' }],
  });
  expect(notes.starts()).toEqual([]);
  expect(await chat.room.run({ type: 'listServerTools', ...server })).toEqual({
    outcome: 'listed',
    tools: NOTE_TOOLS,
  });

  await chat.ask(model.script('Say hello'));
  const { pids } = await until(() => notes.starts()[1]);
  await allowToEnd(chat, await chat.send(model.script('Make a file', tools.shell('touch made'))));
  const { processes } = await inspect(chat);
  expect(processes.filter(({ pid }) => pids.includes(pid))).toMatchObject([
    { isHelper: true },
    { isHelper: true },
  ]);

  const follow = IN_BACKGROUND[type] ?? tools.shell(`${LONG_COMMAND} >/dev/null 2>&1 &`);
  await allowToEnd(chat, await chat.send(model.script('Follow the notes', follow)));
  const { pid, started, ...follower } = await until(async () =>
    (await inspect(chat)).processes.find(({ commandLine }) => commandLine === LONG_COMMAND),
  );
  expect(follower).toMatchObject({ isHelper: false, isForeground: false });
  await chat.room.run({ type: 'terminateProcess', agent: server.agent, pid, started });

  site.settings['quipu.idleMinutes'] = 0.001;
  await chat.ask(model.script('Say goodbye'));
  await expect.poll(() => chat.status.agent).toMatchObject({ isDozing: true });
  expect(pids.filter(isAlive)).toEqual([]);
});

test("Codex's listing tells a repository's servers from the user's", async () => {
  const notes = stdioServer(tempFolder());
  const { site } = await realSite('codex', { mcp: notes.entry });
  const entry = `command = "${process.execPath}"\nargs = ${JSON.stringify(notes.entry.args)}\n`;
  // Unlike the room's own folder, Codex has not been told to trust this one.
  const folder = path.join(site.root, 'other');
  writeFiles(folder, {
    '.git/HEAD': '',
    '.codex/config.toml': `[mcp_servers.shared]\n${entry}[mcp_servers.off]\nenabled = false\n${entry}`,
  });
  const room = await site.open();
  const { id: agent } = await Member.add(room, 'Ada', { type: 'codex', folder });
  const toolsOf = (server: string) => room.run({ type: 'listServerTools', agent, server });

  expect((await room.run({ type: 'listServers', agent })).servers).toMatchObject([
    { name: MCP_SERVER, state: 'configured' },
    { name: 'off', state: 'disabled' },
    { name: 'shared', state: 'configured' },
  ]);
  expect(await toolsOf('shared')).toMatchObject({ outcome: 'needsConsent' });
  expect(await toolsOf('off')).toMatchObject({ outcome: 'notContacted' });
  expect(notes.starts()).toEqual([]);
  expect(await toolsOf(MCP_SERVER)).toMatchObject({ outcome: 'listed' });
});
