import * as z from 'zod';
import { agentDetailsSchema as details } from '../../ledger/agent';
import { luggageSchema, type Luggage } from './luggage';

const agent = z.string();

/** The commands about whole agents. */
export const teamCommandSchemas = [
  /**
   * Adds an agent, and starts it if it is an active one. With `forkOf` it goes on from that agent's
   * conversation. With `branch` it works in a new git worktree of its folder.
   */
  z.object({
    type: z.literal('addAgent'),
    details,
    companionOf: agent.optional(),
    forkOf: agent.optional(),
    branch: z.string().optional(),
  }),
  /** Another folder, type or persona restarts it afresh; other options, in its conversation. */
  z.object({ type: z.literal('editAgent'), agent, details }),
  /** With its companions. Its conversations stay, to be read. */
  z.object({ type: z.literal('removeAgent'), agent, movedTo: z.string().optional() }),
  z.object({ type: z.literal('restoreAgent'), agent }),
  z.object({ type: z.literal('orderAgents'), agents: z.array(agent) }),
  /** Does not wait for the start, and does nothing to an agent that runs. */
  z.object({ type: z.literal('startAgent'), agent }),
  /** Keeps the conversation, unless `isFresh` or `quipu.restoreConversations` says otherwise. */
  z.object({ type: z.literal('restartAgent'), agent, isFresh: z.boolean().optional() }),
  /** With its companions. */
  z.object({ type: z.literal('deactivateAgent'), agent }),
  /** Connects it anew to the tool server, and sends its standing instructions again. */
  z.object({ type: z.literal('registerAgent'), agent }),
  /** Lets go of the messages to and from the agent that the loop guard holds. */
  z.object({ type: z.literal('continueDelivery'), agent }),
  /** A move is these two, in two rooms, between `deactivateAgent` and `removeAgent`. */
  z.object({ type: z.literal('packAgent'), agent }),
  z.object({ type: z.literal('unpackAgent'), luggage: luggageSchema }),
  /** Starts the agents that are active, have just moved in, or have a direct message waiting. */
  z.object({ type: z.literal('launch') }),
] as const;

export interface TeamResults {
  addAgent: { agent: string };
  startAgent: { scope: string };
  restartAgent: { scope: string };
  packAgent: Luggage;
  unpackAgent: { agent: string };
}
