import * as z from 'zod';

// It has a file of its own for the editor's activation, which loads no schema.
export { SHELL_TYPE } from './shell-type';

/** From the cheapest. */
export const COSTS = ['low', 'medium', 'high'] as const;

/** What the agent editor sets. */
export const agentDetailsSchema = z.object({
  name: z.string(),
  type: z.string(),
  /** An emoji or a letter. */
  avatar: z.string().optional(),
  /** Absent for the room's own. A record has one inside the room as a relative path. */
  folder: z.string().optional(),
  /** What a shell agent's terminal runs first. */
  command: z.string().optional(),
  persona: z.string().optional(),
  /** An active agent starts with its room. When absent, passive. */
  activation: z.enum(['passive', 'active']).optional(),
  description: z.string().optional(),
  capabilities: z.array(z.string()).optional(),
  /** When absent, medium. */
  cost: z.enum(COSTS).optional(),
  startupPrompt: z
    .discriminatedUnion('kind', [
      /** `prompt` is the id of one in the library, or its name if it has no id. */
      z.object({ kind: z.literal('library'), prompt: z.string() }),
      z.object({ kind: z.literal('custom'), text: z.string() }),
    ])
    .optional(),
  /** Flags for the agent's program, written as on a command line. */
  options: z.string().optional(),
});

/** From a floor, only the deny and ask rules count. */
export const boundSchema = z.object({ folder: z.string(), isFloor: z.boolean().optional() });

export const agentIdentitySchema = agentDetailsSchema.extend({
  id: z.string(),
  /** The agent that this one is stopped, moved and removed with. */
  companionOf: z.string().optional(),
  /** The agent that created this one. */
  creator: z.string().optional(),
  /** Present if it runs a knot. It is then no member of the team. */
  knot: z.object({ rig: z.string(), loom: z.string() }).optional(),
  /** Folders from which each of its calls is also judged, so that it gains nothing on its creator. */
  bounds: z.array(boundSchema).optional(),
});

export type Bound = z.infer<typeof boundSchema>;
export type AgentDetails = z.infer<typeof agentDetailsSchema>;
export type AgentIdentity = z.infer<typeof agentIdentitySchema>;
