import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Site } from '../room';
import { prepareRealAgent, type RealOptions, type RealType } from './prepare';

/** A room whose default agent is a real one, which it finds on PATH like a user's own. */
export async function realSite(type: RealType, options: Omit<RealOptions, 'folder'> = {}) {
  const site = new Site();
  const { env, model, tools } = await prepareRealAgent(type, { ...options, folder: site.folder });
  Object.assign(site.env, env);
  Object.assign(site.settings, { 'quipu.defaultAgentType': type, 'quipu.agentServers': {} });
  return { site, model, tools };
}

export interface AgentProcess {
  pid: number;
  /** The command line, followed by the environment. */
  line: string;
}

/** The agents of this site and all that they started, known by the environment they inherit. */
export async function agentProcesses(site: Site): Promise<AgentProcess[]> {
  const { stdout } = await promisify(execFile)('ps', ['axeww', '-o', 'pid=,command='], {
    maxBuffer: Infinity,
  });
  return stdout
    .split('\n')
    .filter((line) => line.includes(`HOME=${site.env.HOME}`) && line.includes('QUIPU_AGENT=1'))
    .map((line) => ({ pid: Number.parseInt(line), line: line.replace(/^\s*\d+ /, '') }));
}

/** Runs for longer than any test. */
export const LONG_COMMAND = 'tail -f notes.txt';

export async function longCommands(site: Site): Promise<AgentProcess[]> {
  const processes = await agentProcesses(site);
  return processes.filter(({ line }) => line.startsWith(LONG_COMMAND));
}
