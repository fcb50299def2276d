import { isFromAgent } from '../../room/views';
import type { HostMessage } from '../../webview/protocol';

type Changes = Extract<HostMessage, { type: 'transcript' }>;

/** With one, each parcel would wait for the round trip of the one before. */
const MOST_IN_TRANSIT = 2;
const LONGEST_HOLD_MS = 50;

/**
 * Sends a page its messages in order, in parcels, and no faster than it takes them. The way to a
 * page costs about 10 ms for each parcel, whatever its size, so on a busy machine sixty a second
 * would pile up in transit.
 */
export class Outbox {
  #waiting: HostMessage[] = [];
  #headStart: HostMessage[] | undefined;
  #inTransit = 0;
  #isOpen = false;
  #hold: NodeJS.Timeout | undefined;

  constructor(private readonly send: (parcel: HostMessage[]) => void) {}

  /** Until then it holds all but one parcel, with the first rows. */
  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** A new page is listening. It will not acknowledge what went to the one before. */
  open(): void {
    this.#isOpen = true;
    this.#inTransit = 0;
    if (this.#headStart) {
      this.send(this.#headStart);
      this.#headStart = undefined;
    }
    this.#flush();
  }

  /** Sending a message sets off half a dozen small changes, which a quick reply would queue behind. */
  holdForReply(): void {
    this.#hold ??= setTimeout(() => this.#release(), LONGEST_HOLD_MS);
  }

  post(message: HostMessage): void {
    const last = this.#waiting.at(-1);
    if (message.type === 'transcript' && continues(last, message)) {
      this.#waiting.splice(-1, 1, { ...last, changes: [...last.changes, ...message.changes] });
    } else {
      this.#waiting.push(message);
    }
    if (message.type === 'transcript' && !this.#isOpen) {
      this.#giveHeadStart();
    } else if (message.type === 'transcript' && message.changes.some(isFromAgent)) {
      this.#release();
    } else {
      this.#flush();
    }
  }

  /** The page has received a parcel with changes in it. */
  acknowledge(): void {
    this.#inTransit = Math.max(0, this.#inTransit - 1);
    this.#flush();
  }

  /**
   * Spares the first rows the round trip of `ready`. The editor keeps a message for a page that is
   * loading, but does not promise to, so `open` sends it again and the page takes it once.
   */
  #giveHeadStart(): void {
    if (!this.#headStart) {
      this.#headStart = [{ type: 'headStart' }, ...this.#waiting.splice(0)];
      this.send(this.#headStart);
    }
  }

  #release(): void {
    clearTimeout(this.#hold);
    this.#hold = undefined;
    this.#flush();
  }

  #flush(): void {
    const parcel = this.#waiting;
    // Only changes wait for the page. Any other message goes at once, and takes them along.
    const isDue = this.#inTransit < MOST_IN_TRANSIT || !parcel.every(isChanges);
    if (this.#isOpen && !this.#hold && isDue && parcel.length > 0) {
      this.#waiting = [];
      this.#inTransit += Number(parcel.some(isChanges));
      this.send(parcel);
    }
  }
}

function isChanges(message: HostMessage | undefined): message is Changes {
  return message?.type === 'transcript';
}

function continues(last: HostMessage | undefined, { scope }: Changes): last is Changes {
  return isChanges(last) && last.scope === scope;
}
