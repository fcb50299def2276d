import { ask } from './host';
import { Store } from './store';

const drafts = new Map<string, Draft>();

/** What the user wrote in one conversation and the room has not yet recorded. */
export class Draft {
  readonly text: Store<string>;
  /** Gone from the composer, but saved with the draft until the room has them. */
  readonly #inFlight: string[] = [];

  constructor(
    private readonly scope: string,
    saved: string,
  ) {
    this.text = new Store(saved);
  }

  edit(text: string): void {
    this.text.set(text);
    this.#save();
  }

  /** If the room refuses the message, it comes back ahead of whatever was typed since. */
  async send(): Promise<void> {
    const text = this.text.get();
    this.#inFlight.push(text);
    this.text.set('');
    try {
      await ask({ type: 'send', scope: this.scope, text });
    } catch (error) {
      this.text.set(joined([text, this.text.get()]));
      throw error;
    } finally {
      this.#inFlight.splice(this.#inFlight.indexOf(text), 1);
      this.#save();
    }
  }

  #save(): void {
    const text = joined([...this.#inFlight, this.text.get()]);
    void ask({ type: 'saveDraft', scope: this.scope, text });
  }
}

/** `saved` counts only the first time: from then on this page has the newer text. */
export function draftOf(scope: string, saved = ''): Draft {
  const draft = drafts.get(scope) ?? new Draft(scope, saved);
  drafts.set(scope, draft);
  return draft;
}

function joined(texts: string[]): string {
  return texts.filter((text) => text !== '').join('\n');
}
