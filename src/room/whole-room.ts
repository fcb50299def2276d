import type { Conversations } from './conversations';
import type { Offers } from './offers/offers';
import type { RoomParts } from './parts';
import type { Errands } from './sessions/errands';
import type { Lifecycle } from './team/lifecycle';

/** The shared parts with what is built on them: all that commands, tools and reactions can reach. */
export interface WholeRoom extends RoomParts {
  conversations: Conversations;
  lifecycle: Lifecycle;
  errands: Errands;
  offers: Offers;
}
