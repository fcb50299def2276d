import * as z from 'zod';
import type { Report } from '../../ledger/members/report';
import type { Member } from '../../ledger/members/roster';
import { roleSchema } from '../../ledger/role';

/** Only the founder can change the roster. `home` is a whole fingerprint. */
export const memberCommandSchemas = [
  /**
   * Admits a home, changes it, or brings it back. What is left out stays as it is. A new member
   * gets the name that it announced and the role `human`, and may not talk.
   */
  z.object({
    type: z.literal('admitMember'),
    home: z.string(),
    name: z.string().optional(),
    role: roleSchema.optional(),
    canTalk: z.boolean().optional(),
  }),
  /** Also turns away a home that waits. */
  z.object({ type: z.literal('removeMember'), home: z.string() }),
  /** `RoomView.unverified`, once all records are counted. A passing room counts only for this. */
  z.object({ type: z.literal('listUnverified') }),
] as const;

export interface MemberResults {
  admitMember: Member;
  removeMember: { name: string };
  listUnverified: { report?: Report };
}
