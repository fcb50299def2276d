import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { foldTool } from '../../src/policy/rulebook';
import { listTools } from '../../src/room/tools/toolbox';
import { call } from '../support/real-agents/agents/profile';
import { attempt } from '../support/real-agents/guarded-site';
import { REPLY } from '../support/real-agents/model';
import {
  prepareRealAgent,
  REAL_TYPES,
  writeFiles,
  type RealType,
} from '../support/real-agents/prepare';
import { useProxy } from '../support/real-agents/proxy';
import { agentProcesses, realSite } from '../support/real-agents/site';
import { OWN_WORDS, VENDORS } from '../support/real-agents/vendors';
import { Site, until, type Chat } from '../support/room';
import { scriptedServer } from '../support/scripted-agent';
import { Member, sessionsOf } from '../support/team';

const PERSONAS = { Poet: 'Answer in rhyme.', Judge: 'Weigh both sides.' };

type Real = Awaited<ReturnType<typeof realSite>>;

test.each(REAL_TYPES)('%s is a member of a team, also when resumed or forked', async (type) => {
  const { models, options, effect = /./, instruct, forks } = VENDORS[type];
  const real = await realSite(type);
  const { site, model, tools } = real;
  const log: string[] = [];
  site.log.trace = (line?: string) => void log.push(line);
  site.settings['quipu.personas'] = PERSONAS;
  site.settings['quipu.agentServers'] = { scripted: scriptedServer(site.agentState) };
  const proxied = await useProxy(site);
  instruct(site.env);
  const room = await site.open();
  const bob = await Member.add(room, 'Bob');
  const details = { type, persona: 'Poet', options: `--model ${models[0]} ${options}` };
  const ada = await Member.add(room, 'Ada', details);
  const chat = await ada.start();

  await expectToTalk(real, chat, ada, bob);
  await expectToList(real, type, chat);
  await expectToAskOnce(real, chat);
  expectInstructions(real, type, ada, PERSONAS.Poet);
  expect(model.name).toBe(path.basename(models[0]));
  expect(effect.test(model.request), String(effect)).toBe(true);
  const commandLines = (await agentProcesses(site)).map(({ line }) => line);
  expect(commandLines).not.toEqual([]);
  expect([...commandLines, ...log].filter((line) => /Bearer [\w-]{20}/.test(line))).toEqual([]);

  const rewritten = 'Answer in haiku.';
  site.settings['quipu.personas'] = { ...PERSONAS, Poet: rewritten };
  await ada.edit({ options: `--model ${models[1]}` });
  await attempt(real, chat, 'Go on', tools.quipu('set-status', { status: 'Resumed' }));
  await expect.poll(() => ada.view.status).toBe('Resumed');
  expectInstructions(real, type, ada, rewritten);
  expect(model.name).toBe(path.basename(models[1]));
  expect(await sessionsOf(site, chat)).toHaveLength(1);

  const eve = await Member.add(room, 'Eve', { ...details, persona: 'Judge' }, { forkOf: ada.id });
  const fork = await eve.start();
  await attempt(real, fork, 'Branch off', tools.quipu('set-status', { status: 'Forked' }));
  await expect.poll(() => [ada.view.status, eve.view.status]).toEqual(['Resumed', 'Forked']);
  expect(model.shown).toContain('Meet the team');
  expectInstructions(real, type, eve, PERSONAS.Judge);
  const [earlier, later] = [ada, eve].map(({ id }) => model.request.lastIndexOf(`(id ${id})`));
  expect(earlier, 'the instructions of the source').toBeLessThan(later);
  expect(model.name).toBe(path.basename(models[0]));
  const [session] = await sessionsOf(site, fork);
  expect(session.primed === undefined, 'forked by the agent itself').toBe(forks);
  expect(fork.story.filter((row) => row === `reply: ${REPLY}`)).toHaveLength(5);

  await attempt(real, chat, 'Stay behind');
  expect(model.shown).not.toContain('Branch off');
  expect(proxied.filter((target) => target.includes('127.0.0.1'))).toEqual([]);
});

test('Claude Code hands work to Codex, which starts, does it and answers', async () => {
  const site = new Site();
  const claude = await prepareRealAgent('claude', { folder: site.folder });
  const codex = await prepareRealAgent('codex', { folder: site.folder });
  const servers = [claude, codex].map(({ settings }) => settings['quipu.agentServers']);
  site.settings['quipu.agentServers'] = Object.assign({}, ...servers);
  site.settings['quipu.defaultAgentType'] = 'claude';
  site.settings['quipu.permissions'] = { allow: ['Edit(notes.txt)'] };
  const room = await site.open();
  const ada = await Member.add(room, 'Ada', { type: 'claude' });
  const bob = await Member.add(room, 'Bob', { type: 'codex' });
  const answer = claude.model.script(
    'The notes are up to date',
    claude.tools.read(site.file('notes.txt')),
  );
  const task = codex.model.script(
    'Please update the notes',
    codex.tools.edit(site.file('notes.txt'), 'old line', 'line by Codex'),
    codex.tools.quipu('send-message', { to: 'Ada', content: answer }),
  );
  const chat = await ada.start();
  expect(bob.view.presence).toBe('stopped');

  const handOver = claude.tools.quipu('send-message', { to: 'Bob', content: task });
  await chat.send(claude.model.script('Hand the work over', handOver));

  expect(await until(() => chat.endings[1])).toMatchObject({ outcome: 'replied' });
  expect(readFileSync(site.file('notes.txt'), 'utf8')).toBe('line by Codex\n');
  expect(claude.model.shown).toContain(answer);
  expect(claude.model.shown).toContain('line by Codex');
  expect(codex.model.shown).toContain(ada.id);
});

test('Gemini CLI has the tools only in a folder that it trusts, and the owner is told', async () => {
  const real = await realSite('gemini');
  const { site, model } = real;
  Object.assign(site.env, { GEMINI_CLI_TRUST_WORKSPACE: undefined });
  const chat = await site.chat();
  await attempt(real, chat, 'Work alone');
  expect(chat.status.agent).toMatchObject({ whyNoTools: expect.stringContaining(site.folder) });
  expect(model.request.includes('send-message')).toBe(false);

  const trusted = JSON.stringify({ [site.folder]: 'TRUST_FOLDER' });
  writeFiles(site.env.HOME, { '.gemini/trustedFolders.json': trusted });
  await chat.room.run({ type: 'closeAgent', scope: chat.scope, place: 'panel' });
  const calls = await attempt(real, chat, 'Look around', real.tools.quipu('list-agents'));
  expect(calls).toMatchObject([{ status: 'completed' }]);
  expect(chat.status.agent).not.toHaveProperty('whyNoTools');
});

/** Reading and messaging need no approval, and each call is one row under Quipu's name for it. */
async function expectToTalk(real: Real, chat: Chat, self: Member, colleague: Member) {
  const { site, model, tools } = real;
  const uses = Object.entries({
    'list-agents': {},
    'set-status': { status: 'Meeting' },
    'send-message': { to: 'Bob', content: 'say Hello' },
    'check-messages': {},
  });
  const steps = uses.map(([name, input]) => tools.quipu(name, input));
  const rows = await attempt(real, chat, 'Meet the team', ...steps);

  const names = rows.map((row) => 'name' in row.call && row.call.name);
  expect(names).toEqual(uses.map(([name]) => `mcp__quipu__${name}`));
  expect(rows.filter(({ status, bypassed }) => status !== 'completed' || bypassed)).toEqual([]);
  expect(model.shown).toContain(colleague.id);
  await expect.poll(() => self.view.status).toBe('Meeting');
  await until(() => site.prompts.some(({ blocks }) => blocks[0].includes('say Hello')));
}

async function expectToList(real: Real, type: RealType, chat: Chat) {
  // Codex's model looks MCP tools up. The others are told of them with each request.
  const lookUp = type === 'codex' ? call('exec', 'text(ALL_TOOLS.map(({ name }) => name));') : [];
  await attempt(real, chat, 'List your tools', lookUp);
  const offered = foldTool(real.model.request);
  const names = listTools().map(({ name }) => foldTool(name));
  expect(names.filter((name) => !offered.includes(name))).toEqual([]);
}

async function expectToAskOnce({ site, model, tools }: Real, chat: Chat) {
  const before = chat.tools.length;
  const steps = tools.quipu('create-agent', { name: 'Cy', capabilities: ['review'] });
  const turn = await chat.send(model.script('Hire a helper', steps));
  const request = await chat.request();
  expect(chat.view.agents.map(({ name }) => name)).not.toContain('Cy');
  await chat.settle(request, 'allow');
  await chat.ending(turn);

  await expect.poll(() => chat.view.agents.map(({ name }) => name)).toContain('Cy');
  const rows = chat.tools.slice(before).filter((row) => row.call.kind !== 'internal');
  expect(rows).toMatchObject([{ call: { name: 'mcp__quipu__create-agent' }, status: 'completed' }]);
  expect((await site.records()).filter(({ verb }) => verb === 'tool.asked')).toHaveLength(1);
}

function expectInstructions({ model }: Real, type: RealType, { id }: Member, persona: string) {
  const { hasSystemChannel } = VENDORS[type];
  for (const words of [`(id ${id})`, persona]) {
    const places = { system: model.system.includes(words), prompt: model.shown.includes(words) };
    expect(places, words).toEqual({ system: hasSystemChannel, prompt: !hasSystemChannel });
  }
  expect(model.request.includes(OWN_WORDS), 'the user’s own instructions').toBe(true);
}
