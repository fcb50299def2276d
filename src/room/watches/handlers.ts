import * as z from 'zod';
import { BY_OWNER } from '../authors';
import type { Handlers } from '../commands';
import type { WholeRoom } from '../whole-room';
import { denialOf } from './command';
import { orderSchema, termsOf } from './order';

export function makeWatchHandlers(room: WholeRoom): Pick<Handlers, 'armWatch' | 'cancelWatch'> {
  const { watches, permissions } = room;
  return {
    async armWatch({ scope, order }) {
      const parsed = orderSchema.safeParse(order);
      if (!parsed.success) {
        throw new Error(`The watch cannot be armed.\n${z.prettifyError(parsed.error)}`);
      }
      const terms = termsOf(parsed.data);
      const denial = await denialOf(permissions, scope, terms);
      if (denial) {
        throw new Error(denial);
      }
      return { watch: await watches.arm(scope, terms, { ...BY_OWNER, hops: 0 }) };
    },
    async cancelWatch({ scope, watch }) {
      const chosen = watches.of(scope).filter(({ id }) => id === watch);
      if (chosen.length === 0) {
        throw new Error('This conversation has no such watch. It may have ended already.');
      }
      await watches.cancel(chosen, { reason: 'cancelled' }, BY_OWNER);
    },
  };
}
