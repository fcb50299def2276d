// Runs in every frame of the window, ahead of the frame's own scripts.
import { afterPaint, nextFrame, now } from '../panel/probes/sight';

const PATIENCE_MS = 30_000;

const timelineProbe = { lastClick: 0, firstRows: watchFirstRows() };

declare global {
  interface Window {
    timelineProbe: typeof timelineProbe;
  }
}

window.timelineProbe = timelineProbe;
addEventListener('pointerdown', () => (timelineProbe.lastClick = now()), true);

/** When the first rows have been painted. Only a webview's own page is watched, two frames deep. */
async function watchFirstRows(): Promise<number | undefined> {
  const deadline = window.parent === window.top ? 0 : now() + PATIENCE_MS;
  while (now() < deadline) {
    // The editor rewrites the document to load the page, which can drop a pending frame request.
    await Promise.race([nextFrame(), new Promise((resolve) => setTimeout(resolve, 50))]);
    const hasRows = document.querySelector('.record') !== null;
    const time = await afterPaint();
    if (hasRows) {
      return time;
    }
  }
  return undefined;
}
