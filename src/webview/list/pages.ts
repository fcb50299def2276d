import type { Position } from '../../ledger/folds/order';
import { ask } from '../state/host';
import { transcriptStore } from '../state/panel';
import { reaches, withEarlierPage } from '../state/transcript';

/** Loads the earlier rows of one conversation, with one request under way at a time. */
export class Pages {
  #loading: Promise<void> | undefined;

  constructor(private readonly scope: string) {}

  loadOne(): Promise<void> {
    return this.#load();
  }

  async loadBackTo(position: Position): Promise<void> {
    let transcript = transcriptStore.get();
    while (transcript?.scope === this.scope && !reaches(transcript, position)) {
      await this.#load(position);
      transcript = transcriptStore.get();
    }
  }

  #load(backTo?: Position): Promise<void> {
    this.#loading ??= this.#request(backTo).finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  async #request(backTo?: Position): Promise<void> {
    const { scope } = this;
    const transcript = transcriptStore.get();
    const before = transcript?.scope === scope ? transcript.earlierThan : undefined;
    if (!before) {
      return;
    }
    const page = await ask({ type: 'earlierRows', scope, before, backTo });
    const current = transcriptStore.get();
    if (current?.earlierThan === before) {
      transcriptStore.set(withEarlierPage(current, page));
    }
  }
}
