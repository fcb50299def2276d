import { letterOf } from '../../../ledger/files/conflicts';
import type { ConflictView } from '../../../room/views';
import type { Body } from '../../delivery/contract';
import type { Answer } from '../../interactions';
import type { BridgeParts } from '../../parts';
import type { Action } from '../action';
import { askerIn } from '../asker';
import type { CardKind, Filled, Form, OpenCard } from '../kind';
import {
  conflictCard,
  describeResolution,
  ownTextForm,
  resolvedCard,
  type Resolution,
} from './card';
import { answerChoice, HAS_CHANGED, refuseMasks, type Choice, type Outcome } from './choice';
import { matchCards, readKept, readOffer, readOffers, recordOffer, type Offer } from './offers';

/** Drafts that wait for the owner's choice. A card is named after the first conflict that it offered. */
export class ConflictCards implements CardKind {
  readonly name = 'conflict';

  constructor(private readonly parts: BridgeParts) {}

  async open(posted: string[]): Promise<OpenCard[]> {
    const { ledger, links, view } = this.parts;
    const { conflicts } = view();
    const cards = matchCards(await readOffers(ledger, posted), conflicts);
    const pinged = new Set<string>();
    return conflicts.map((conflict) => {
      const id = cards.get(conflict.id) ?? conflict.id;
      const writers = conflict.drafts.flatMap((draft) => draft.writers);
      const [link] = writers.flatMap(({ scope }) => links.of(scope ?? '') ?? []);
      // One edit can clash in twenty places.
      const pingsOwner = link !== undefined && !pinged.has(conflict.path);
      if (pingsOwner) {
        pinged.add(conflict.path);
      }
      return {
        id,
        revision: conflict.id,
        scope: link?.scope,
        causes: conflict.drafts.map(({ hash }) => hash),
        route: link && { bot: link.bot, threadId: link.threadId },
        draw: async () => ({ ...(await this.#draw(id, conflict)), pingsOwner }),
      };
    });
  }

  async closed(id: string): Promise<Body | undefined> {
    const offer = await readOffer(this.parts.ledger, id);
    const isOpen = this.parts.view().conflicts.some((each) => each.id === offer?.conflict);
    return offer && !isOpen ? resolvedCard(offer, await this.#resolutionOf(offer)) : undefined;
  }

  formFor(action: Action): Form | undefined {
    const conflict = this.#conflictOf(action);
    return conflict && action.verb === 'write' ? ownTextForm(action, conflict) : undefined;
  }

  act(action: Action, filled: Filled): Promise<Answer | undefined> {
    const conflict = this.#conflictOf(action);
    return answerChoice(action, filled, async (choice) =>
      conflict ? this.#resolve(conflict, choice) : { refusal: await this.#whyStale(action) },
    );
  }

  async #resolve({ id, path }: ConflictView, choice: Choice): Promise<Outcome> {
    const { room } = this.parts;
    const named = { path, conflict: id };
    if ('text' in choice) {
      const { drafts } = await room.run({ type: 'readConflict', ...named });
      refuseMasks(drafts, choice.text);
    }
    return room.run({ type: 'resolveConflict', ...named, choice });
  }

  async #draw(card: string, conflict: ConflictView): Promise<Body> {
    const { room, ledger, settings } = this.parts;
    const { id, path, line } = conflict;
    const offered = conflict.drafts.map(({ hunk, writers }) => ({
      hunk,
      scope: writers[0]?.scope,
    }));
    await recordOffer(ledger, card, { conflict: id, path, line, drafts: offered }, conflict.drafts);
    // If the drafts have changed just now, the view's texts do until the card is drawn again.
    const whole = await room
      .run({ type: 'readConflict', path, conflict: id })
      .catch(() => undefined);
    const drafts = conflict.drafts.map((draft, index) => {
      return { ...draft, text: whole?.drafts[index]?.text ?? draft.text };
    });
    return conflictCard(card, { ...conflict, drafts }, settings.ownerId);
  }

  #conflictOf({ details: [id] }: Action): ConflictView | undefined {
    return this.parts.view().conflicts.find((conflict) => conflict.id === id);
  }

  async #whyStale({ id, details: [chosen] }: Action): Promise<string> {
    const offer = await readOffer(this.parts.ledger, id);
    const resolution = offer && (await this.#resolutionOf(offer));
    return resolution && (resolution.type !== 'ended' || offer.conflict === chosen)
      ? `That conflict is no longer open, so nothing changed.\n${describeResolution(resolution)}`
      : HAS_CHANGED;
  }

  async #resolutionOf(offer: Offer): Promise<Resolution> {
    const kept = await readKept(this.parts.ledger, offer);
    const index = offer.drafts.findIndex(({ hunk }) => kept?.includes(hunk));
    if (index === -1) {
      return { type: kept?.length === 0 ? 'written' : 'ended' };
    }
    const scope = offer.drafts[index]?.scope;
    const writer = scope && askerIn(this.parts.view(), scope).agent;
    return { type: 'taken', letter: letterOf(index), writer };
  }
}
