import type { Wish } from '../../webview/protocol/rewind';
import type { Panels } from '../panel/panels';
import type { PanelServices } from '../panel/services';
import type { Located } from '../rooms/conversations';
import { chooseCheckpoint, chooseMessage, lastTurn } from './choose';
import { goBack } from './go-back';
import { handOver } from './hand-over';
import { setCheckpoint } from './set-checkpoint';

type Action = (located: Located) => Promise<void>;

/** The commands that steer a conversation, by the last part of their ids. */
export function rewindActions(panels: Panels, services: PanelServices): Record<string, Action> {
  function goingBack(choose: (located: Located) => Promise<Wish | undefined>): Action {
    return async (located) => {
      const wish = await choose(located);
      if (wish && (await goBack(located, wish, services))) {
        await panels.show(located.address, { kind: 'composer', hasSent: true });
      }
    };
  }

  return {
    rewind: goingBack(chooseMessage),
    retryLastTurn: goingBack(lastTurn),
    returnToCheckpoint: goingBack(chooseCheckpoint),
    setCheckpoint: (located) => setCheckpoint(located),
    handOver: (located) => handOver(located, panels),
  };
}
