import { readFileSync } from 'node:fs';
import path from 'node:path';
import { BUILT_IN_TYPES } from '../../../src/agents/catalog';
import { agentType } from '../../../src/agents/types';
import type { Site } from '../room';
import type { SessionCall } from './agents/profile';
import type { RealType } from './prepare';

interface Job {
  /** Sent once Quipu has set up the session, as a mode picker would. */
  beforePrompt?: SessionCall[];
}

/** Launches the site's agent through a go-between. Answers with a view of what that has sent. */
export function useGoBetween(site: Site, type: RealType, job: Job) {
  const log = path.join(site.root, 'go-between.log');
  const args = [
    path.join(__dirname, 'go-between-program.mjs'),
    JSON.stringify({ ...job, log }),
    BUILT_IN_TYPES[type].bin,
    ...agentType(type).args,
  ];
  site.settings['quipu.agentServers'] = { [type]: { command: process.execPath, args } };

  return (): { method: string; isAccepted: boolean }[] =>
    readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
}
