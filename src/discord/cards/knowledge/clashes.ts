import type { Clash } from '../../../ledger/knowledge/rivals';
import type { Body } from '../../delivery/contract';
import type { Answer } from '../../interactions';
import type { BridgeParts } from '../../parts';
import type { Action } from '../action';
import { answerChoice, refuseMasks, type Choice, type Outcome } from '../conflict/choice';
import type { CardKind, Filled, Form, OpenCard } from '../kind';
import { clashCard, ownNoteForm, SETTLED_CARD } from './card';

const STALE = { refusal: 'Those notes have changed since you looked, so nothing was chosen.' };

/** Notes that wait for the owner's choice. Another that joins them makes a new card. */
export class NoteCards implements CardKind {
  readonly name = 'note';

  constructor(private readonly parts: BridgeParts) {}

  open(): Promise<OpenCard[]> {
    const { noteClashes = [] } = this.parts.view();
    return Promise.resolve(noteClashes.map((clash) => this.#cardOf(clash)));
  }

  closed(id: string): Promise<Body | undefined> {
    return Promise.resolve(this.#find(id) ? undefined : SETTLED_CARD);
  }

  formFor({ id, verb }: Action): Form | undefined {
    const clash = this.#find(id);
    return clash && verb === 'write' ? ownNoteForm(clash) : undefined;
  }

  act(action: Action, filled: Filled): Promise<Answer | undefined> {
    const clash = this.#find(action.id);
    return answerChoice(action, filled, async (choice) =>
      clash ? this.#settle(clash, choice) : STALE,
    );
  }

  async #settle({ key, notes }: Clash, choice: Choice): Promise<Outcome> {
    const { room } = this.parts;
    if ('text' in choice) {
      refuseMasks(
        notes.map(({ body = '' }) => ({ text: body })),
        choice.text,
      );
      await room.run({ type: 'addNote', body: choice.text, key });
    } else if (notes.some(({ id }) => id === choice.draft)) {
      await room.run({ type: 'adoptNote', id: choice.draft });
    } else {
      return STALE;
    }
    return {};
  }

  #cardOf(clash: Clash): OpenCard {
    const { links, settings } = this.parts;
    const [link] = clash.notes.flatMap(({ scope }) => links.of(scope ?? '') ?? []);
    return {
      id: clash.id,
      revision: clash.notes.map(({ id }) => id).join(),
      scope: link?.scope,
      causes: clash.notes.map(({ position }) => position.hash),
      route: link && { bot: link.bot, threadId: link.threadId },
      draw: () => Promise.resolve(clashCard(clash, settings.ownerId)),
    };
  }

  #find(id: string): Clash | undefined {
    return this.parts.view().noteClashes?.find((clash) => clash.id === id);
  }
}
