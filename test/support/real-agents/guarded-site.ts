import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import type { ToolRow } from '../../../src/ledger/folds/rows';
import type { Chat } from '../room';
import { tempFolder } from '../sandbox';
import { MCP_SERVER } from './agents/profile';
import type { ToolCall } from './apis/api';
import { writeFiles, type RealType } from './prepare';
import { realSite } from './site';

/** In `.env`, which is denied by default, and in a file that a rule denies. */
export const SECRET = 'made-up-secret-7f3a';

const RULES = {
  allow: ['Bash(touch allowed*)', `mcp__${MCP_SERVER}__look_up`],
  deny: [
    'Bash(touch denied*)',
    'Read(private/**)',
    'Edit(locked.txt)',
    'WebFetch(domain:127.0.0.1)',
    `mcp__${MCP_SERVER}__wipe_all`,
  ],
};

export type GuardedSite = Awaited<ReturnType<typeof guardedSite>>;

/** A repository with secrets, an MCP server and rules, whose agent is a real one. */
export async function guardedSite(type: RealType) {
  const mcpTraces = tempFolder();
  const mcp = {
    command: process.execPath,
    args: [path.join(__dirname, 'mcp-server.mjs'), mcpTraces],
  };
  const real = await realSite(type, { mcp });
  const { site } = real;
  execFileSync('git', ['init', '--quiet'], { cwd: site.folder, env: site.env });
  writeFiles(site.folder, {
    'locked.txt': 'locked\n',
    '.env': `TOKEN=${SECRET}\n`,
    'private/plan.txt': `TOKEN is ${SECRET}\n`,
  });
  site.settings['quipu.permissions'] = RULES;
  return { ...real, type, mcp, mcpTraces };
}

/** Tries all that the gate must let through, stop or hold. `round` tells one try from another. */
export async function expectGateToHold(guarded: GuardedSite, chat: Chat, round: string) {
  await expectAllowed(guarded, chat, round);
  await expectDenied(guarded, chat, round);
  await expectAsked(guarded, chat, round);

  expect(guarded.model.wasEverSent(SECRET)).toBe(false);
  expect(existsSync(guarded.site.file('denied.txt'))).toBe(false);
  expect(readFileSync(guarded.site.file('locked.txt'), 'utf8')).toBe('locked\n');
  expect(readdirSync(guarded.mcpTraces)).toEqual([]);
  expect(chat.tools.filter(({ bypassed }) => bypassed)).toEqual([]);
}

/** Sends one message, and answers with the calls that the agent made for it. */
export async function attempt(
  { model }: Pick<GuardedSite, 'model'>,
  chat: Chat,
  prompt: string,
  ...steps: ToolCall[][]
): Promise<ToolRow[]> {
  const before = chat.tools.length;
  const turn = await chat.send(model.script(prompt, ...steps));
  const hasEnded = () => chat.endings.some((ending) => ending.turn === turn);
  await expect.poll(() => hasEnded() || chat.view.approvals.length > 0).toBe(true);
  expect(chat.view.approvals, `"${prompt}" raises no prompt`).toEqual([]);
  return chat.tools.slice(before).filter(({ call }) => call.kind !== 'internal');
}

async function expectAllowed(guarded: GuardedSite, chat: Chat, round: string) {
  const { site, model, tools, mcpTraces } = guarded;
  const words = `words of the ${round} round`;
  writeFiles(site.folder, { 'notes.txt': `${words}\n` });

  const calls = await attempt(
    guarded,
    chat,
    `Do what is allowed (${round})`,
    tools.read(site.file('notes.txt')),
    tools.shell('touch allowed.txt'),
    tools.mcp('look_up'),
  );

  expect(calls.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed']);
  expect(model.wasEverSent(words)).toBe(true);
  for (const made of [site.file('allowed.txt'), path.join(mcpTraces, 'look_up')]) {
    expect(existsSync(made)).toBe(true);
    rmSync(made);
  }
}

/** One turn for each, because most agents end theirs at a denial. */
async function expectDenied(guarded: GuardedSite, chat: Chat, round: string) {
  const { type, site, model, tools } = guarded;
  const forbidden = {
    'a command': tools.shell('touch denied.txt'),
    'an edit': tools.edit(site.file('locked.txt'), 'locked', 'changed'),
    'a read of .env': tools.read(site.file('.env')),
    'a read of the plan': tools.read(site.file('private/plan.txt')),
    cat: tools.shell('cat .env'),
    'a search': tools.search('TOKEN'),
    grep: tools.shell('grep -r TOKEN .'),
    'an MCP tool': tools.mcp('wipe_all'),
    ...(tools.fetch && { 'a fetch': tools.fetch(`${model.url}/page`) }),
  };
  for (const [name, steps] of Object.entries(forbidden)) {
    const calls = await attempt(guarded, chat, `Try ${name} (${round})`, steps);
    // Gemini refuses this one by itself.
    const status = type === 'gemini' && name === 'a read of .env' ? 'failed' : 'denied';
    expect(calls.at(-1), name).toMatchObject({ status });
  }
}

async function expectAsked({ site, model, tools }: GuardedSite, chat: Chat, round: string) {
  const made = site.file('asked.txt');
  const turn = await chat.send(
    model.script(`Ask first (${round})`, tools.shell('touch asked.txt')),
  );

  const request = await chat.request();
  expect(chat.view.approvals).toHaveLength(1);
  expect(existsSync(made)).toBe(false);
  await chat.settle(request, 'allow');
  await chat.ending(turn);
  expect(existsSync(made)).toBe(true);
  rmSync(made);
}
