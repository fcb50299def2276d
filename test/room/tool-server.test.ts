import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { News } from '../../src/room/views';
import { Site, viewOf, type Chat } from '../support/room';
import { sessionsSeen } from '../support/scripted-agent';
import { makeRepository, Member, teamOf, useTool } from '../support/team';

async function team(permissions = {}) {
  const site = new Site('--tools');
  site.settings['quipu.permissions'] = permissions;
  const [ada, bob] = await teamOf(site, 'Ada', 'Bob');
  return { site, ada, bob, room: ada.room, chat: await ada.start() };
}

/** The address and the token that the agent which started last was given. */
function accessOf(site: Site) {
  const [server] = sessionsSeen(site.agentState).at(-1).mcpServers;
  const { url, headers } = server as { url: string; headers: { value: string }[] };
  return { url, authorization: headers[0].value };
}

async function statusOf(url: string, headers: Record<string, string>) {
  const accept = 'application/json, text/event-stream';
  const sent = request(url, {
    method: 'POST',
    headers: { accept, 'content-type': 'application/json', ...headers },
  });
  sent.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return response.resume().statusCode;
}

async function answerOf(chat: Chat, name: string, input = {}) {
  return JSON.parse((await useTool(chat, name, input)).output);
}

describe('the door', () => {
  test('lets an MCP client list the tools, but call none outside a turn', async () => {
    const { site } = await team();
    const { url, authorization } = accessOf(site);
    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization } };
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
    onTestFinished(() => client.close());

    expect(client.getServerVersion().name).toBe('quipu');
    expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual([
      'add-note',
      'broadcast-message',
      'check-messages',
      'close-agent',
      'create-agent',
      'create-worktree',
      'describe-agents',
      'display-markdown',
      'invalidate-note',
      'list-agents',
      'list-notes',
      'list-watches',
      'send-message',
      'set-status',
      'unwatch',
      'watch',
      'why',
    ]);
    expect(await client.callTool({ name: 'list-agents' })).toMatchObject({
      isError: true,
      content: [{ text: 'Quipu allows calls only during a turn.' }],
    });
    expect(site.prompts).toEqual([]);
  });

  test('refuses a wrong token, host or origin, and the token of an ended process', async () => {
    const { site, ada, bob } = await team();
    const { url, authorization } = accessOf(site);
    expect(await statusOf(url, { authorization })).toBe(200);
    expect(await statusOf(url, {})).toBe(401);
    expect(await statusOf(url, { authorization: `${authorization}x` })).toBe(401);
    expect(await statusOf(url, { authorization, host: 'example.test' })).toBe(403);
    expect(await statusOf(url, { authorization, origin: 'http://example.test' })).toBe(403);

    await bob.start();
    expect(accessOf(site).authorization).not.toBe(authorization);
    await ada.run('deactivateAgent');
    expect(await statusOf(url, { authorization })).toBe(401);
  });
});

describe('the gate', () => {
  test('asks once before an agent is created', async () => {
    const { chat } = await team();
    const turn = await chat.send('tool create-agent {"name":"Cleo"}');
    const asked = await chat.request();
    expect(chat.view.agents).toHaveLength(2);
    await chat.settle(asked, 'allow');
    await chat.ending(turn);
    expect(chat.tools).toMatchObject([{ status: 'completed' }]);
    expect(chat.view.agents[2]).toMatchObject({ name: 'Cleo', presence: 'stopped' });
  });

  test('judges a call of which the agent said nothing', async () => {
    const { bob, chat } = await team({ deny: ['mcp__quipu__send-message'] });
    await chat.ask('unasked send-message {"to":"Bob","content":"Hi"}');
    const turn = await chat.send('unasked create-agent {"name":"Cleo"}');
    await chat.settle(await chat.request(), 'deny');
    await chat.ending(turn);
    expect(chat.tools).toMatchObject([{ status: 'denied' }, { status: 'denied' }]);
    expect(chat.view.agents).toHaveLength(2);
    expect(bob.view).toMatchObject({ presence: 'stopped', mail: { waiting: 0 } });
  });
});

test('bad arguments get an error that names the cause', async () => {
  const { site, room, chat } = await team({ allow: ['mcp__quipu'], deny: ['Read(secret.md)'] });
  await Member.add(room, 'Twin');
  await Member.add(room, 'twin');
  await Member.add(room, 'Terminal', { type: 'shell' });
  writeFileSync(site.file('secret.md'), '');
  const cases: [string, object, string][] = [
    ['send-message', { to: 'Bob' }, '"content"'],
    ['send-message', { to: 'Bob', content: ' ' }, 'must not be blank'],
    ['send-message', { to: 'Bob', content: 'Hi', from: 'Twin' }, '"from"'],
    ['send-message', { to: 'Zed', content: 'Hi' }, 'called "Zed". Choose from Bob'],
    ['send-message', { to: 'Ada', content: 'Hi' }, '"Ada" is you'],
    ['send-message', { to: 'Twin', content: 'Hi' }, 'Several agents are named'],
    ['send-message', { to: 'Terminal', content: 'Hi' }, 'is a shell'],
    ['display-markdown', { filePath: 'none.md' }, 'does not exist'],
    ['display-markdown', { filePath: 'a.txt' }, 'not a Markdown file'],
    ['display-markdown', { filePath: 'secret.md' }, 'forbidden by Read(secret.md)'],
    ['create-agent', { name: 'C', type: 'shell' }, 'Only the owner can add a shell'],
    ['create-agent', { name: 'C', folder: '..' }, 'neither inside your own folder'],
    ['create-agent', { name: 'C', options: '--yolo' }, '"options"'],
    ['create-worktree', { branch: 'b' }, 'not a git repository'],
    ['close-agent', { target: 'Bob' }, 'You did not create Bob'],
    ['rule-the-world', {}, 'There is no tool "rule-the-world"'],
  ];
  for (const [name, input, cause] of cases) {
    const output = expect.stringContaining(cause);
    expect(await useTool(chat, name, input)).toMatchObject({ status: 'failed', output });
  }
  expect(chat.view.agents).toHaveLength(5);
});

test('agents are described by capability, idle and cheap ones first', async () => {
  const { room, bob, chat } = await team();
  const capabilities = ['review', 'rust'];
  await Member.add(room, 'Stopped', { capabilities, cost: 'low' });
  await (await Member.add(room, 'Dear', { capabilities, cost: 'high' })).start();
  await (await Member.add(room, 'Fair', { capabilities })).start();
  await Member.add(room, 'Aide', { capabilities }, { companionOf: bob.id });

  const { agents } = await answerOf(chat, 'describe-agents', { capabilities: ['Rust', 'review'] });
  expect(agents.map(({ name }) => name)).toEqual(['Fair', 'Dear', 'Stopped']);
  const listed = await answerOf(chat, 'list-agents');
  expect(listed.you.name).toBe('Ada');
  expect(listed.agents.map(({ name }) => name)).toEqual(['Bob', 'Stopped', 'Dear', 'Fair']);
});

test('a status and the Markdown files on show last through a restart', async () => {
  const { site, room, ada, chat } = await team();
  const news: News[] = [];
  room.watchNews((each) => news.push(each));
  writeFileSync(site.file('plan.md'), '# Plan');
  await useTool(chat, 'set-status', { status: 'Reading\nthe plan' });
  await useTool(chat, 'display-markdown', { filePath: 'plan.md' });
  const path = site.file('plan.md');
  await expect.poll(() => news).toContainEqual({ type: 'markdown', agent: ada.id, path });
  await room.close();

  const [shown] = viewOf(await site.open()).agents;
  expect(shown).toMatchObject({ status: 'Reading the plan', markdownFiles: [path] });
});

describe('a created agent', () => {
  test('can be closed by its creator', async () => {
    const { chat } = await team({ allow: ['mcp__quipu'] });
    await useTool(chat, 'create-agent', { name: 'Cleo' });
    expect((await useTool(chat, 'close-agent', { target: 'cleo' })).output).toBe('Cleo is closed.');
    expect(chat.view.formerAgents).toMatchObject([{ name: 'Cleo' }]);
  });

  test('of a companion can be reached by it', async () => {
    const { room, ada } = await team({ allow: ['mcp__quipu'] });
    const aide = await (await Member.add(room, 'Aide', {}, { companionOf: ada.id })).start();
    await useTool(aide, 'create-agent', { name: 'Cleo' });
    const { agents } = await answerOf(aide, 'list-agents');
    expect(agents.map(({ name }) => name)).toEqual(['Ada', 'Cleo']);
  });

  test('keeps the limits of its creator’s launch options', async () => {
    const { room } = await team({ allow: ['mcp__quipu'] });
    const options = '--max-turns 3';
    const chat = await (await Member.add(room, 'Frugal', { options })).start();
    await useTool(chat, 'create-agent', { name: 'Cleo' });
    expect(chat.view.agents.at(-1)).toMatchObject({ name: 'Cleo', options });
    const { output } = await useTool(chat, 'create-agent', { name: 'Dan', type: 'demo' });
    expect(output).toContain('You run with --max-turns');
  });

  test('cannot reach from a worktree what its creator is denied at home', async () => {
    const { site, room } = await team({ preset: 'bypass', deny: ['Edit(locked/**)'] });
    makeRepository(site);
    mkdirSync(site.file('pkg'));
    const chat = await (await Member.add(room, 'Packer', { folder: 'pkg' })).start();
    const folder = `${(await answerOf(chat, 'create-worktree', { branch: 'side' })).folder}/pkg`;
    mkdirSync(folder);
    const { id } = await answerOf(chat, 'create-agent', { name: 'Cleo', folder });
    const created = await new Member(room, id).start();
    await created.ask(`write ${site.file('pkg/locked/a.txt')} text`);
    expect(created.tools).toMatchObject([{ status: 'denied' }]);
  });

  test('gains nothing from a folder in which the rules would read otherwise', async () => {
    const { site, room, chat } = await team({
      allow: ['mcp__quipu', 'Edit(docs/**)'],
      deny: ['Edit(src/locked/**)'],
    });
    mkdirSync(site.file('src'));
    const { id } = await answerOf(chat, 'create-agent', { name: 'Cleo', folder: 'src' });
    const created = await new Member(room, id).start();

    await created.ask('write locked/a.txt text');
    expect(created.tools).toMatchObject([
      { status: 'denied', rule: 'Edit(src/locked/**) in user settings' },
    ]);
    await created.send('write docs/a.txt text');
    await created.request();
    expect(existsSync(site.file('src/docs/a.txt'))).toBe(false);
  });

  test('works in a worktree under the rules that its creator has at home', async () => {
    const { site, room, chat } = await team({
      allow: ['mcp__quipu', 'Edit(*.txt)'],
      deny: ['Edit(locked.txt)'],
    });
    makeRepository(site);
    const { folder } = await answerOf(chat, 'create-worktree', { branch: 'side' });
    const { id } = await answerOf(chat, 'create-agent', { name: 'Cleo', folder });
    const created = await new Member(room, id).start();

    await created.ask('write free.txt text');
    await created.ask('write locked.txt text');
    expect(created.tools).toMatchObject([{ status: 'completed' }, { status: 'denied' }]);
    expect(existsSync(`${site.folder}-side/free.txt`)).toBe(true);
  });
});
