import { SHELL_TYPE } from '../../ledger/agent';
import type { TypeAmong } from '../command-type';
import type { Handlers } from '../commands';
import { launchWatches } from '../watches/offer';
import type { WholeRoom } from '../whole-room';
import { forkAgent, packAgent, unpackAgent } from './carry';
import type { teamCommandSchemas } from './commands';
import { checkedDetails, existingFolder } from './details';
import { addAgent, orderAgents, restoreAgent } from './roster';
import { createWorktree } from './worktree';

type TeamCommand = TypeAmong<typeof teamCommandSchemas>;

export function makeTeamHandlers(room: WholeRoom): Pick<Handlers, TeamCommand> {
  const { lifecycle, conversations, site } = room;
  return {
    async addAgent({ details: given, companionOf, forkOf, branch }) {
      // Checked first, so that a mistake leaves no worktree behind.
      const base = existingFolder(site.folder, checkedDetails(room, given).folder);
      const folder = branch === undefined ? base : await createWorktree(base, branch, site.env);
      const details = { ...given, folder };
      const agent = await (forkOf === undefined
        ? addAgent(room, details, { companionOf })
        : forkAgent(room, forkOf, details));
      if (details.activation === 'active' && details.type !== SHELL_TYPE) {
        await lifecycle.start(agent);
      }
      return { agent };
    },
    async editAgent({ agent, details }) {
      await lifecycle.edit(agent, details);
    },
    async removeAgent({ agent, movedTo }) {
      await lifecycle.remove(agent, movedTo);
    },
    async restoreAgent({ agent }) {
      await restoreAgent(room, agent);
    },
    async orderAgents({ agents }) {
      await orderAgents(room, agents);
    },
    async startAgent({ agent }) {
      return { scope: await lifecycle.start(agent) };
    },
    async restartAgent({ agent, isFresh }) {
      return { scope: await lifecycle.restart(agent, { isFresh }) };
    },
    async deactivateAgent({ agent }) {
      await lifecycle.deactivate(agent);
    },
    async registerAgent({ agent }) {
      // A start registers by itself.
      const wasRunning = lifecycle.isRunning(agent);
      const scope = await lifecycle.start(agent);
      if (wasRunning) {
        await conversations.get(scope).register();
      }
    },
    async continueDelivery({ agent }) {
      await room.post.release(agent);
    },
    packAgent({ agent }) {
      return packAgent(room, agent);
    },
    async unpackAgent({ luggage }) {
      return { agent: await unpackAgent(room, luggage) };
    },
    async launch() {
      await lifecycle.launch();
      launchWatches(room);
    },
  };
}
