import * as z from 'zod';
import { agentDetailsSchema, boundSchema } from '../../ledger/agent';
import { inheritedRowSchema } from '../../ledger/inherited';

const packedAgentSchema = z.object({
  /** With an absolute folder. */
  details: agentDetailsSchema,
  bounds: z.array(boundSchema).optional(),
  conversation: z
    .object({
      title: z.string().optional(),
      sessionId: z.string().optional(),
      choices: z.record(z.string(), z.string()).optional(),
      rows: z.array(inheritedRowSchema),
    })
    .optional(),
});

/** An agent on its way to another room. */
export const luggageSchema = packedAgentSchema.extend({
  /** The folder of the room that it comes from. */
  from: z.string(),
  companions: z.array(packedAgentSchema),
});

export type PackedAgent = z.infer<typeof packedAgentSchema>;
export type Luggage = z.infer<typeof luggageSchema>;
