import path from 'node:path';
import { ownNode } from '../process/own-node';
import type { AgentType } from './agent-type';
import { generic } from './generic';

/** Quipu's own scripted agent. It speaks plain ACP, and asks about every call by itself. */
export const demo: AgentType = {
  ...generic,
  bundled: (site) => {
    const node = ownNode();
    return {
      command: node.command,
      args: [path.join(site.dist, 'demo-agent.js')],
      env: { ...site.env, ...node.env, QUIPU_DEMO_STATE: path.join(site.scratch, 'demo') },
    };
  },
};
