import type { Panels } from '../panel/panels';
import type { PanelServices } from '../panel/services';
import type { Located } from '../rooms/conversations';
import { setCheckpoint } from './set-checkpoint';

type Action = (located: Located) => Promise<void>;

/** The commands that steer a conversation, by the last part of their ids. */
export function rewindActions(panels: Panels, services: PanelServices): Record<string, Action> {
  function goingBack(choice: keyof typeof import('./choose')): Action {
    return async (located) => {
      const [choices, { goBack }] = await Promise.all([import('./choose'), import('./go-back')]);
      const wish = await choices[choice](located);
      if (wish && (await goBack(located, wish, services))) {
        await panels.show(located.address, { kind: 'composer', hasSent: true });
      }
    };
  }

  return {
    rewind: goingBack('chooseMessage'),
    retryLastTurn: goingBack('lastTurn'),
    returnToCheckpoint: goingBack('chooseCheckpoint'),
    setCheckpoint: (located) => setCheckpoint(located),
    handOver: async (located) => (await import('./hand-over')).handOver(located, panels),
  };
}
