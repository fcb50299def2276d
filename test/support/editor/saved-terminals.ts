import type { Page } from 'playwright-core';

/**
 * How many terminals VS Code would hand back after a reload. It sends their list to its server half
 * a second after the last change, not on leaving, and shows no sign of that in the window.
 */
export class SavedTerminals {
  count = 0;

  /** Before the page connects. */
  constructor(page: Page) {
    page.on('websocket', (socket) => {
      socket.on('framesent', ({ payload }) => {
        if (payload.includes('$setTerminalLayoutInfo')) {
          this.count = payload.toString().match(/"terminal":\d+/g)?.length ?? 0;
        }
      });
    });
  }
}
