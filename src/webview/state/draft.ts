import type { DraftAttachment } from '../../ledger/attachment';
import type { SavedDraft } from '../protocol/writing';
import { withAttachments } from '../shared/draft-attachments';
import { ask } from './host';
import { Store } from './store';

const drafts = new Map<string, Draft>();

/** What the user wrote in one conversation and the room has not yet recorded. */
export class Draft {
  readonly text = new Store('');
  readonly attachments = new Store<DraftAttachment[]>([]);
  /** Gone from the composer, but saved with the draft until the room has them. */
  readonly #inFlight = new Set<SavedDraft>();
  /** How many saves of each part the host has yet to answer. */
  readonly #unanswered = { text: 0, attachments: 0 };

  constructor(private readonly scope: string) {}

  /** Takes what was saved elsewhere, except a part that a save from here is about to replace. */
  receive({ text, attachments }: Partial<SavedDraft>): void {
    if (this.#inFlight.size > 0) {
      return;
    }
    if (text !== undefined && this.#unanswered.text === 0) {
      this.text.set(text);
    }
    if (attachments && this.#unanswered.attachments === 0) {
      this.attachments.set(attachments);
    }
  }

  edit(text: string): void {
    this.text.set(text);
    this.#save('text');
  }

  /** Puts text that could not be delivered ahead of whatever was typed since. */
  takeBack(text: string): void {
    this.edit(joined([text, this.text.get()]));
  }

  attach(attachment: DraftAttachment): void {
    this.attachments.set(withAttachments(this.attachments.get(), [attachment]));
    this.#save('attachments');
  }

  detach(attachment: DraftAttachment): void {
    this.attachments.set(this.attachments.get().filter((each) => each !== attachment));
    this.#save('attachments');
  }

  send(): Promise<void> {
    const message = { text: this.text.get(), attachments: this.attachments.get() };
    return this.#deliver(message, ask({ type: 'send', scope: this.scope, ...message }));
  }

  /** The attachments stay for the next message. */
  run(command: string): Promise<void> {
    const message = { text: this.text.get(), attachments: [] };
    return this.#deliver(message, ask({ type: 'runShell', scope: this.scope, command }));
  }

  /** If the room refuses the message, it comes back. */
  async #deliver(message: SavedDraft, delivery: Promise<unknown>): Promise<void> {
    const hasAttachments = message.attachments.length > 0;
    this.#inFlight.add(message);
    this.text.set('');
    if (hasAttachments) {
      this.attachments.set([]);
    }
    try {
      await delivery;
    } catch (error) {
      this.text.set(joined([message.text, this.text.get()]));
      this.attachments.set(withAttachments(message.attachments, this.attachments.get()));
      throw error;
    } finally {
      this.#inFlight.delete(message);
      this.#save('text');
      if (hasAttachments) {
        this.#save('attachments');
      }
    }
  }

  /** One part at a time, so that a key press does not carry the images along. */
  #save(part: keyof SavedDraft): void {
    const all = [...this.#inFlight, { text: this.text.get(), attachments: this.attachments.get() }];
    const saved =
      part === 'text'
        ? { text: joined(all.map((each) => each.text)) }
        : { attachments: all.flatMap((each) => each.attachments) };
    this.#unanswered[part]++;
    void ask({ type: 'saveDraft', scope: this.scope, ...saved }).finally(() => {
      this.#unanswered[part]--;
    });
  }
}

export function draftOf(scope: string): Draft {
  const draft = drafts.get(scope) ?? new Draft(scope);
  drafts.set(scope, draft);
  return draft;
}

function joined(texts: string[]): string {
  return texts.filter((text) => text !== '').join('\n');
}
