import { z } from 'zod';
import type { Row, Settlement } from '../ledger/folds/rows';
import { placeSchema } from '../ledger/verbs';

const scope = z.string();

/** All that a surface can ask of a room. Parse with this what came from outside the process. */
export const commandSchema = z.discriminatedUnion('type', [
  /** Opens a conversation with the room's agent of that type, adding the agent if need be. */
  z.object({ type: z.literal('newConversation'), agentType: z.string().optional() }),
  /** Records the message and answers. Its turn starts when those before it have ended. */
  z.object({ type: z.literal('send'), scope, text: z.string() }),
  /** Ends the running turn, or cancels whatever the agent is doing to start. */
  z.object({ type: z.literal('stop'), scope, place: placeSchema }),
  z.object({
    type: z.literal('settle'),
    approval: z.string(),
    decision: z.enum(['allow', 'deny']),
    place: placeSchema,
  }),
  /** Starts the agent ahead of the first message. What goes wrong shows in its `AgentState`. */
  z.object({ type: z.literal('start'), scope }),
  /** Starts the agent afresh, and sends the last message again if its turn failed. */
  z.object({ type: z.literal('retry'), scope }),
  /** Installs the pinned version of the agent, then retries. */
  z.object({ type: z.literal('install'), scope }),
  /** Runs a sign-in method that needs no terminal, then retries. */
  z.object({ type: z.literal('signIn'), scope, method: z.string() }),
  /** Stops the turn and ends the agent's processes. The conversation can go on later. */
  z.object({ type: z.literal('closeAgent'), scope, place: placeSchema }),
  z.object({
    type: z.literal('earlierRows'),
    scope,
    before: z.object({ time: z.number(), hash: z.string() }),
  }),
]);

export type Command = z.infer<typeof commandSchema>;
export type CommandOf<Type extends Command['type']> = {
  [Each in Command as Each['type']]: Each;
}[Type];

interface Results {
  newConversation: { scope: string };
  /** `turn` comes back in the turn's `EndingRow`. */
  send: { turn: string };
  /** `isStale` says that the request had been settled before, as `settlement` tells. */
  settle: { settlement: Settlement; isStale: boolean };
  earlierRows: { rows: Row[]; hasEarlier: boolean };
}

export type Result<Type extends Command['type']> = Type extends keyof Results
  ? Results[Type]
  : undefined;
