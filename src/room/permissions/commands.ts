import * as z from 'zod';
import type { Settlement } from '../../ledger/folds/rows';
import { placeSchema } from '../../ledger/verbs';
import type { Explanation } from '../../policy/finding';

const scope = z.string();

export const permissionCommandSchemas = [
  z.object({
    type: z.literal('settle'),
    approval: z.string(),
    decision: z.enum(['allow', 'deny']),
    place: placeSchema,
    /** With a denial: why, for the agent. */
    reason: z.string().optional(),
    /** With an allow: rules to keep. A malformed one is refused, and the request stays open. */
    remember: z
      .object({ rules: z.array(z.string()), for: z.enum(['conversation', 'room']) })
      .optional(),
  }),
  z.object({ type: z.literal('revokeRule'), id: z.string() }),
  /** Judges a call written as `Tool(argument)`, and runs and records nothing. */
  z.object({ type: z.literal('explain'), call: z.string(), scope: scope.optional() }),
  /** Says that settings may have changed, so that `ruleProblems` is current before the next call. */
  z.object({ type: z.literal('checkSettings') }),
  /** Answers a `needsConsent` obstacle, then retries. Declined, the user's own settings apply. */
  z.object({ type: z.literal('consent'), scope, launch: z.string(), isAccepted: z.boolean() }),
] as const;

export interface PermissionResults {
  /** `isStale` says that the request had been settled before, as `settlement` tells. */
  settle: { settlement: Settlement; isStale: boolean };
  explain: Explanation;
}
