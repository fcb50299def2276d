import { Recent } from '../../common/recent';
import { CONTROLS, type Control } from './deeds';

const REMEMBERED = 1000;

/** The owner's reactions that one bot has heard of. Their events have no id to tell a repeat by. */
export class Heard {
  /** With the connection on which each was heard. */
  readonly #reactions = new Recent<number>(REMEMBERED);
  #connection = 0;

  /** Notes the reaction, and answers false if it is known to be there already. */
  isNews(messageId: string, control: Control): boolean {
    const key = keyOf(messageId, control);
    const isRepeat = this.#reactions.get(key) === this.#connection;
    this.#reactions.set(key, this.#connection);
    return !isRepeat;
  }

  /** On any connection. */
  has(messageId: string, control: Control): boolean {
    return this.#reactions.get(keyOf(messageId, control)) !== undefined;
  }

  forget(messageId: string, control: Control): void {
    this.#reactions.delete(keyOf(messageId, control));
  }

  forgetAll(messageId: string): void {
    CONTROLS.forEach((control) => this.forget(messageId, control));
  }

  /** After an outage, in which any of them may have been taken back unseen. */
  doubtAll(): void {
    this.#connection++;
  }
}

function keyOf(messageId: string, control: Control): string {
  return `${messageId}/${control}`;
}
