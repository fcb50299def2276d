// Runs in every frame of the window, ahead of the frame's own scripts.
import { afterPaint, findVisible, nextFrame, now } from './sight';

const PATIENCE_MS = 120_000;
const OPENING_PATIENCE_MS = 10_000;
const ANY_END = /ENDx\w+x\d{13}/;

export interface TurnTimes {
  /** From Enter to the reply's first text, painted. Undefined if it scrolled past unseen. */
  firstPaint?: number;
  /** From the agent's writing its last chunk to that chunk being painted in view. */
  lastToVisible: number;
  /** 0 if no task reached 50 ms. The webview shares its thread with the workbench. */
  longestTask: number;
}

export interface TypingTimes {
  /** From each key going down to the paint after it. */
  keys: number[];
  longestTask: number;
}

export interface Opening {
  /** From the creation of the webview's page. */
  sincePage: number;
  time: number;
}

const probes = { watchTurn, watchKeys, countNodes, opening: watchOpening() };

declare global {
  interface Window {
    probes: typeof probes;
  }
}

window.probes = probes;

async function watchTurn(id: string): Promise<TurnTimes> {
  let entered = now();
  const onKey = (event: KeyboardEvent): void => {
    entered = now() - (performance.now() - event.timeStamp);
  };
  addEventListener('keydown', onKey, { capture: true, once: true });

  const endTaskWatch = watchTasks();

  const first = seen(new RegExp(`BEGINx${id}`));
  const last = await seen(new RegExp(`ENDx${id}x(\\d{13})`)).result;
  first.giveUp();
  if (!last) {
    throw new Error('The end of the reply never came into view.');
  }
  // Work that is put off, such as highlighting, counts too.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const longestTask = endTaskWatch();
  const begun = await first.result;
  return {
    firstPaint: begun && begun.time - entered,
    lastToVisible: last.time - Number(last.match[1]),
    longestTask,
  };
}

/** Answers with a function that ends the watch and gives the longest task. */
function watchTasks(): () => number {
  const tasks: PerformanceEntry[] = [];
  const watch = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  watch.observe({ type: 'longtask' });
  return () => {
    tasks.push(...watch.takeRecords());
    watch.disconnect();
    return Math.max(0, ...tasks.map(({ duration }) => duration));
  };
}

/** Searches only what has changed, once a frame, so as not to slow the page that it times. */
function seen(pattern: RegExp): {
  result: Promise<{ match: RegExpExecArray; time: number } | undefined>;
  giveUp: () => void;
} {
  const candidates = new Set<Node>();
  const watch = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      (type === 'characterData' ? [target] : [...addedNodes]).forEach((node) =>
        candidates.add(node),
      );
    }
  });
  watch.observe(document, { subtree: true, childList: true, characterData: true });
  let deadline = now() + PATIENCE_MS;

  async function look(): Promise<{ match: RegExpExecArray; time: number } | undefined> {
    while (now() < deadline) {
      await nextFrame();
      // After the paint, because a page may render and scroll later in the same frame.
      const time = await afterPaint();
      const match = findVisible(candidates, pattern);
      if (match) {
        return { match, time };
      }
      for (const node of candidates) {
        if (!node.isConnected || !pattern.test(node.textContent ?? '')) {
          candidates.delete(node);
        }
      }
    }
    return undefined;
  }
  return { result: look().finally(() => watch.disconnect()), giveUp: () => (deadline = 0) };
}

/** Answers with a function that ends the watch. */
function watchKeys(): () => Promise<TypingTimes> {
  const times: Promise<number>[] = [];
  const endTaskWatch = watchTasks();
  async function time({ timeStamp }: KeyboardEvent): Promise<number> {
    await nextFrame();
    await afterPaint();
    return performance.now() - timeStamp;
  }
  const onKey = (event: KeyboardEvent): void => void times.push(time(event));
  addEventListener('keydown', onKey, true);
  return async () => {
    removeEventListener('keydown', onKey, true);
    return { keys: await Promise.all(times), longestTask: endTaskWatch() };
  };
}

/** Elements and text nodes alike. */
function countNodes(): number {
  const walker = document.createTreeWalker(document.body);
  let count = 0;
  while (walker.nextNode()) {
    count++;
  }
  return count;
}

/** When the end of a conversation first comes into view. Only a webview's own page is watched. */
async function watchOpening(): Promise<Opening | undefined> {
  // That page lies two frames deep. Polling it at other times would slow what is timed then.
  const [load] = window.top?.performance.getEntriesByType('navigation') ?? [];
  const isReloaded = (load as PerformanceNavigationTiming | undefined)?.type === 'reload';
  const deadline = window.parent !== window.top && isReloaded ? now() + OPENING_PATIENCE_MS : 0;
  while (now() < deadline) {
    // The editor rewrites the document to load the page, which can drop a pending frame request.
    await Promise.race([nextFrame(), new Promise((resolve) => setTimeout(resolve, 50))]);
    const time = await afterPaint();
    if (findVisible(document.childNodes, ANY_END)) {
      return { sincePage: time - performance.timeOrigin, time };
    }
  }
  return undefined;
}
