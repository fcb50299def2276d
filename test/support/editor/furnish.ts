import path from 'node:path';
import { ROOT } from '../../../scripts/support/paths';
import type { AgentDetails } from '../../../src/ledger/agent';
import { openRoom } from '../../../src/room/open-room';
import type { Settings } from './code-server';

export interface Furnishing {
  folder: string;
  /** `QUIPU_HOME`. */
  home: string;
  settings: Settings;
  agents: AgentDetails[];
}

/** Gives a folder's room its agents before a window opens it. None of them is started. */
export async function furnish({ folder, home, settings, agents }: Furnishing): Promise<void> {
  const room = await openRoom({
    folder,
    home,
    dist: path.join(ROOT, 'dist'),
    env: {},
    setting: (key) => settings[key],
    repositorySettings: () => [],
    log: { info: () => undefined, trace: () => undefined, warn: console.warn },
  });
  try {
    for (const details of agents) {
      // One that is added as active would start here.
      const passive = { ...details, activation: undefined };
      const { agent } = await room.run({ type: 'addAgent', details: passive });
      await room.run({ type: 'editAgent', agent, details });
    }
  } finally {
    await room.close();
  }
}
