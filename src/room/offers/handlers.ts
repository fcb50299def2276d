import type { TypeAmong } from '../command-type';
import type { Handlers } from '../commands';
import type { WholeRoom } from '../whole-room';
import type { offerCommandSchemas } from './commands';
import { listOffers, readVerdicts } from './listing';
import { planFor, previewOf } from './plan';
import { ruleOnConflict } from './ruling';
import { dismissOffers, takeOffers } from './taking';

type OfferCommand = TypeAmong<typeof offerCommandSchemas>;

export function makeOfferHandlers(room: WholeRoom): Pick<Handlers, OfferCommand> {
  return {
    listOffers: () => listOffers(room),
    async previewOffers(command) {
      return previewOf(room, await planFor(room, await room.offers.read(), command));
    },
    takeOffers: (command) => takeOffers(room, command),
    dismissOffers: (command) => dismissOffers(room, command),
    readVerdicts: async ({ paths }) => ({ verdicts: await readVerdicts(room, paths) }),
    ruleOnConflict: (command) => ruleOnConflict(room, command),
  };
}
