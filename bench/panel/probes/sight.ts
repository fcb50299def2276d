/** The match of `pattern` in the page's text, if a reader can see where it starts. */
export function findVisible(roots: Iterable<Node>, pattern: RegExp): RegExpExecArray | undefined {
  for (const root of roots) {
    if (!root.isConnected || !pattern.test(root.textContent ?? '')) {
      continue;
    }
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node: Node | null = root; node; node = walker.nextNode()) {
      const match = node instanceof Text ? pattern.exec(node.data) : null;
      if (match && isOnScreen(node, match.index)) {
        return match;
      }
    }
  }
  return undefined;
}

/** Call it during an animation frame: a task queued there runs once that frame is painted. */
export function afterPaint(): Promise<number> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve(now());
    };
  });
}

export function nextFrame(): Promise<number> {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

/** On the clock that the agent stamps its last chunk with. */
export function now(): number {
  return Date.now();
}

function isOnScreen(text: Node, index: number): boolean {
  const range = new Range();
  range.setStart(text, index);
  range.setEnd(text, index + 1);
  const { x, y, width, height } = range.getBoundingClientRect();
  const holder = text.parentElement;
  // A copy for screen readers is clipped to about a pixel.
  return (
    holder !== null &&
    holder.getBoundingClientRect().width > 2 &&
    holder.contains(document.elementFromPoint(x + width / 2, y + height / 2))
  );
}
