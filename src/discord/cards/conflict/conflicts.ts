import { messageOf } from '../../../common/errors';
import type { CommandOf } from '../../../room/commands';
import { letterOf } from '../../../room/files/open-conflicts';
import type { ConflictView } from '../../../room/views';
import type { Body } from '../../delivery/contract';
import { EMOJI } from '../../glyphs';
import type { Answer } from '../../interactions';
import type { BridgeParts } from '../../parts';
import { plain } from '../../text/escape';
import type { Action } from '../action';
import { askerIn } from '../asker';
import type { CardKind, Filled, Form, OpenCard } from '../kind';
import {
  conflictCard,
  describeResolution,
  hasMaskOf,
  OWN_TEXT,
  ownTextForm,
  resolvedCard,
  type Resolution,
} from './card';
import { matchCards, readKept, readOffer, recordOffer, type Offer } from './offers';

type Choice = CommandOf<'resolveConflict'>['choice'];

/** Drafts that wait for the owner's choice. A card is named after the first conflict that it offered. */
export class ConflictCards implements CardKind {
  readonly name = 'conflict';

  constructor(private readonly parts: BridgeParts) {}

  async open(posted: string[]): Promise<OpenCard[]> {
    const { ledger, links, view } = this.parts;
    const { conflicts } = view();
    const offers = new Map<string, Offer>();
    for (const card of posted) {
      const offer = await readOffer(ledger, card);
      if (offer) {
        offers.set(card, offer);
      }
    }
    const cards = matchCards(offers, conflicts);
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
        route: link && { link, to: 'thread' },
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
    return conflict && action.verb === 'write' ? ownTextForm(action.id, conflict) : undefined;
  }

  async act(action: Action, filled: Filled): Promise<Answer | undefined> {
    const [text] = filled.get(OWN_TEXT) ?? [];
    const choice = text === undefined ? { draft: action.details[1] ?? '' } : { text };
    const refusal = (reason: string): Answer =>
      text === undefined
        ? { content: reason }
        : { content: `${reason}\nYour text is attached.`, files: [{ name: 'yours.txt', text }] };
    const conflict = this.#conflictOf(action);
    if (!conflict) {
      return refusal(await this.#whyStale(action));
    }
    try {
      return await this.#resolve(conflict, choice);
    } catch (error) {
      return refusal(`${EMOJI.warning} ${plain(messageOf(error))}`);
    }
  }

  async #resolve({ id, path }: ConflictView, choice: Choice): Promise<Answer | undefined> {
    const { room } = this.parts;
    const named = { path, conflict: id };
    if ('text' in choice) {
      const { drafts } = await room.run({ type: 'readConflict', ...named });
      if (drafts.some(({ text }) => hasMaskOf(text, choice.text))) {
        throw new Error(
          'Your text has a mask where a draft has a secret, so nothing was written. ' +
            'Take a draft, or write the merge in the editor.',
        );
      }
    }
    const { delay } = await room.run({ type: 'resolveConflict', ...named, choice });
    return delay ? { content: `Resolved, but not on disk yet. ${plain(delay)}` } : undefined;
  }

  async #draw(card: string, conflict: ConflictView): Promise<Body> {
    const { room, ledger, settings } = this.parts;
    await recordOffer(ledger, card, conflict);
    // If the drafts have changed just now, the view's texts do until the card is drawn again.
    const whole = await room
      .run({ type: 'readConflict', path: conflict.path, conflict: conflict.id })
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
      : 'The drafts have changed since you looked, so nothing was chosen. See the card again.';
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
