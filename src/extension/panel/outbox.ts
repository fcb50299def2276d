import type { HostMessage } from '../../webview/protocol';

type Changes = Extract<HostMessage, { type: 'transcript' }>;

/** With one, each batch would wait for the round trip of the one before. */
const MOST_IN_TRANSIT = 2;

/**
 * Sends a page its messages in order, and no faster than it takes them. The way to a page has a
 * cost for each message, so on a busy machine sixty batches a second would pile up in transit.
 */
export class Outbox {
  #waiting: HostMessage[] = [];
  #inTransit = 0;
  #isOpen = false;

  constructor(private readonly send: (message: HostMessage) => void) {}

  /** Until then it holds all, so that the first rows can be read while the page loads. */
  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** A new page is listening. It will not acknowledge what went to the one before. */
  open(): void {
    this.#isOpen = true;
    this.#inTransit = 0;
    this.#flush();
  }

  post(message: HostMessage): void {
    const last = this.#waiting.at(-1);
    if (message.type === 'transcript' && continues(last, message)) {
      this.#waiting.splice(-1, 1, { ...last, changes: [...last.changes, ...message.changes] });
    } else {
      this.#waiting.push(message);
    }
    // Any other message goes at once, and takes along the changes that came before it.
    if (message.type !== 'transcript' || this.#inTransit < MOST_IN_TRANSIT) {
      this.#flush();
    }
  }

  /** The page has received one batch of changes. */
  acknowledge(): void {
    this.#inTransit = Math.max(0, this.#inTransit - 1);
    if (this.#inTransit < MOST_IN_TRANSIT) {
      this.#flush();
    }
  }

  #flush(): void {
    if (!this.#isOpen) {
      return;
    }
    const messages = this.#waiting;
    this.#waiting = [];
    this.#inTransit += messages.filter(({ type }) => type === 'transcript').length;
    messages.forEach((message) => this.send(message));
  }
}

function continues(last: HostMessage | undefined, { scope }: Changes): last is Changes {
  return last?.type === 'transcript' && last.scope === scope;
}
