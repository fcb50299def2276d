import path from 'node:path';
import { BUILT_IN_TYPES } from './catalog';
import type { LaunchOptions } from './contract';
import { findProgram } from './locate/find';
import { installedBinFolder, type Pin } from './locate/install';
import { AgentError } from './obstacle';
import type { Program } from './program';
import { runStep, START_LIMIT_MS } from './step';
import type { AgentType } from './types/agent-type';

/** The user's `server` if there is one, else their own copy of the agent, else Quipu's. */
export async function findAgent(
  options: LaunchOptions,
  { args, bundled }: AgentType,
): Promise<Program> {
  const { type, server, site, signal, onStep } = options;
  const title = BUILT_IN_TYPES[type]?.title ?? type;
  if (bundled && !server) {
    return { title, ...bundled(site) };
  }

  const name = server?.command ?? BUILT_IN_TYPES[type]?.bin;
  if (name === undefined) {
    const known = Object.keys(BUILT_IN_TYPES).join(', ');
    const message = `There is no agent type "${type}". Choose from ${known}, or add it to quipu.agentServers.`;
    throw new AgentError({ kind: 'missing', message });
  }

  const env = { ...site.env, ...server?.env };
  // A server that names another program is not helped by installing the usual one.
  const pin = name === BUILT_IN_TYPES[type]?.bin ? pinOf(type) : undefined;
  const step = { title: `Looking for ${name}`, limitMs: START_LIMIT_MS, signal, onStep };
  const found = await runStep(step, async (stepSignal) => {
    const own = await findProgram(isRelative(name) ? path.join(site.folder, name) : name, {
      env,
      signal: stepSignal,
    });
    if (own || !pin) {
      return own;
    }
    const preferred = [installedBinFolder(site.installs, pin)];
    return findProgram(name, { env, preferred, signal: stepSignal });
  });
  if (!found) {
    throw notFound(title, name, pin);
  }
  return { title, command: found.path, args: server?.args ?? args, env: found.env };
}

export function pinOf(type: string): Pin | undefined {
  const entry = BUILT_IN_TYPES[type];
  return entry?.package && entry.version
    ? { package: entry.package, version: entry.version }
    : undefined;
}

function notFound(title: string, name: string, pin: Pin | undefined): AgentError {
  if (!pin) {
    const message = `The command "${name}" was not found. Check the entry for ${title} in quipu.agentServers.`;
    return new AgentError({ kind: 'missing', message });
  }
  return new AgentError({
    kind: 'missing',
    message: `${title} is not installed: "${name}" was not found.`,
    install: `${pin.package}@${pin.version}`,
  });
}

function isRelative(command: string): boolean {
  return /[\\/]/.test(command) && !path.isAbsolute(command) && !command.startsWith('~');
}
