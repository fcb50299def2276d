import { Serial } from '../../common/serial';
import type { Handlers } from '../commands';
import type { WholeRoom } from '../whole-room';
import { describeErasure } from './describe';
import { erase } from './erase';
import { planErasure } from './plan';

export function makeErasureHandlers(room: WholeRoom): Pick<Handlers, 'previewErasure' | 'erase'> {
  const erasures = new Serial();
  return {
    async previewErasure({ target }) {
      return describeErasure(room, await planErasure(room, target));
    },
    erase: ({ target, place }) => erasures.run(() => erase(room, target, place)),
  };
}
