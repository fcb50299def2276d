import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { AgentServer, AgentSite } from '../../../src/agents/contract';
import { launchAgent } from '../../../src/agents/launch';
import type { AgentError, Obstacle } from '../../../src/agents/obstacle';
import { DIST, tempFolder } from '../../support/sandbox';

/** A signal that nobody aborts. */
export const NEVER = new AbortController().signal;

/** A place to launch agents in, which keeps their log and their start-up steps. */
export class TestSite implements AgentSite {
  readonly root = tempFolder();
  readonly folder = path.join(this.root, 'project');
  readonly installs = path.join(this.root, 'installs');
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: this.root,
    SystemRoot: process.env.SystemRoot,
  };
  readonly steps: string[] = [];
  readonly warnings: string[] = [];
  readonly traffic: string[] = [];
  readonly log = {
    info: () => {},
    warn: (message: string) => this.warnings.push(message),
    trace: (message: string) => this.traffic.push(message),
  };
  scratch = path.join(this.root, 'scratch');
  dist = DIST;

  constructor() {
    mkdirSync(this.folder);
  }

  async launch(type: string, server?: AgentServer, signal = NEVER) {
    const onStep = ({ title }) => this.steps.push(title);
    const agent = await launchAgent({ type, server, site: this, signal, onStep });
    onTestFinished(() => agent.close());
    return agent;
  }

  /** Launches an agent and opens a new session. */
  async connect(type: string, server?: AgentServer) {
    const agent = await this.launch(type, server);
    await agent.openSession(undefined, NEVER);
    return agent;
  }

  /** The messages that Quipu has sent to agents. */
  get sent() {
    const lines = this.traffic.filter((line) => line.startsWith('to '));
    return lines.map((line) => JSON.parse(line.slice(line.indexOf('{'))));
  }
}

export function obstacleOf(work: Promise<unknown>): Promise<Obstacle | undefined> {
  return work.then(
    () => undefined,
    (error: AgentError) => error.obstacle,
  );
}
