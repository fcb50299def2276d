import { mkdirSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { node22, realAgentBin, ripgrep } from '../../../scripts/setup/programs';
import { BUILT_IN_TYPES } from '../../../src/agents/catalog';
import { tempFolder } from '../sandbox';
import { claude } from './agents/claude';
import { codex } from './agents/codex';
import { copilot } from './agents/copilot';
import { gemini } from './agents/gemini';
import { opencode } from './agents/opencode';
import type { McpServer, Tools } from './agents/profile';
import { ScriptedModel } from './model';

export const PROFILES = { claude, codex, opencode, gemini, copilot };

export type RealType = keyof typeof PROFILES;
export const REAL_TYPES = Object.keys(PROFILES) as RealType[];

export interface RealOptions {
  folder?: string;
  isSignedIn?: boolean;
  /** A server to put into the user's own configuration of the agent. */
  mcp?: McpServer;
}

export interface RealAgent {
  /** The project, with a `notes.txt` that holds the one line "old line". */
  folder: string;
  /** Built from nothing: a throw-away home, dummy keys, and the pinned agent on PATH. */
  env: Record<string, string>;
  /** Makes this agent the default, with `env` as its own, for a Quipu that has another. */
  settings: Record<string, unknown>;
  model: ScriptedModel;
  tools: Tools;
}

/** Sets up the pinned copy of an agent against a scripted model, for the length of one test. */
export async function prepareRealAgent(
  type: RealType,
  { folder = tempFolder(), isSignedIn = true, mcp }: RealOptions = {},
): Promise<RealAgent> {
  requireLoopbackOnly();
  const [home, temporary] = [tempFolder(), tempFolder()];
  const model = await ScriptedModel.start();
  const { setup, tools } = PROFILES[type];
  const { env: agentEnv, files = {} } = setup(isSignedIn ? model.url : undefined, folder, mcp);
  writeFiles(home, files);
  writeFiles(folder, { 'notes.txt': 'old line\n' });

  const bin = await realAgentBin(type);
  const programs = [await node22(), await ripgrep()].map((program) => path.dirname(program));
  const env = {
    PATH: [bin, ...programs, '/usr/bin', '/bin'].join(path.delimiter),
    HOME: home,
    TMPDIR: temporary,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ...agentEnv,
  };
  const server = { command: path.join(bin, BUILT_IN_TYPES[type].bin), env };
  const settings = { 'quipu.defaultAgentType': type, 'quipu.agentServers': { [type]: server } };
  return { folder, env, settings, model, tools };
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}

/** Only Linux has network namespaces. */
function requireLoopbackOnly(): void {
  const addresses = Object.values(os.networkInterfaces()).flat();
  if (process.platform === 'linux' && addresses.some((address) => !address?.internal)) {
    throw new Error('Real agents run only without a network. Use `npm run test:agents`.');
  }
}
