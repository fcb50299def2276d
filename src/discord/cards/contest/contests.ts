import { Emitter, type Disposable } from '../../../common/emitter';
import type { Body } from '../../delivery/contract';
import type { Answer } from '../../interactions';
import { botNamed, type BridgeParts } from '../../parts';
import type { Action } from '../action';
import { ownTextForm } from '../conflict/card';
import { answerChoice, HAS_CHANGED, refuseMasks } from '../conflict/choice';
import { matchCards, readOffer, readOffers, recordOffer, sharesDraft } from '../conflict/offers';
import type { CardKind, Filled, Form, OpenCard, Route } from '../kind';
import { closedCard, contestCard, describeRuling, NOT_SHARED, WITHDRAWN } from './card';
import { Claims } from './claims';
import { isMember, readContests, readRuling, type Contest } from './reading';

/** Conflicts between the members of a shared room. Every machine sees them, and one posts each. */
export class ContestCards implements CardKind, Disposable {
  readonly name = 'contest';
  readonly turnstile: Claims;
  readonly #changed = new Emitter<void>();
  #known: { revision?: string; contests: Contest[] } = { contests: [] };

  constructor(private readonly parts: BridgeParts) {
    this.turnstile = new Claims(parts, () => this.#changed.emit());
  }

  /** For what the room's view does not show: who has which card. */
  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  async open(posted: string[]): Promise<OpenCard[]> {
    const { parts, turnstile } = this;
    const contests = await this.#contests();
    const cards = matchCards(await readOffers(parts.ledger, posted), contests);
    const canRule = this.#canRule;
    const wishes = contests.map((contest) => {
      const route = this.#routeOf(contest);
      const canPost = !!route && botNamed(parts, route.bot)?.connection.state === 'connected';
      return { contest, card: cards.get(contest.id) ?? contest.id, route, canPost, canRule };
    });
    turnstile.follow(wishes);

    const own = wishes.filter(({ contest }) => turnstile.standingOf(contest) !== 'theirs');
    return own.map(({ contest, card, route }) => {
      // One edit can clash in twenty places.
      const isFirst = own.find((each) => each.contest.path === contest.path)?.contest === contest;
      return {
        id: card,
        revision: `${contest.id} ${canRule}`,
        causes: contest.drafts.map(({ hash }) => hash),
        route: turnstile.standingOf(contest) && route,
        draw: async () => ({
          ...(await this.#draw(card, contest)),
          pingsOwner: canRule && isFirst,
        }),
      };
    });
  }

  async closed(id: string): Promise<Body | undefined> {
    const { ledger } = this.parts;
    const offer = await readOffer(ledger, id);
    if (!offer || !isMember(ledger)) {
      return offer && closedCard(offer, NOT_SHARED);
    }
    const ruling = await readRuling(ledger, offer);
    const heir = (await this.#contests()).find((contest) => sharesDraft(offer, contest));
    if (ruling || !heir) {
      return closedCard(offer, describeRuling(ruling));
    }
    return this.turnstile.standingOf(heir) === 'theirs' ? { content: WITHDRAWN } : undefined;
  }

  formFor(action: Action): Form | undefined {
    const contest = this.#known.contests.find(({ id }) => id === action.details[0]);
    return contest && action.verb === 'write' ? ownTextForm(action, contest) : undefined;
  }

  act(action: Action, filled: Filled): Promise<Answer | undefined> {
    return answerChoice(action, filled, async (choice) => {
      const contest = (await this.#contests()).find(({ id }) => id === action.details[0]);
      if (!contest || action.verb === 'write') {
        return { refusal: await this.#whyStale(action) };
      }
      if ('text' in choice) {
        refuseMasks(contest.drafts, choice.text);
      }
      const { path, id: conflict } = contest;
      return this.parts.room.run({ type: 'ruleOnConflict', path, conflict, choice });
    });
  }

  dispose(): void {
    this.turnstile.dispose();
  }

  get #canRule(): boolean {
    const { members, home } = this.parts.ledger;
    return members.roster?.members.get(home)?.role === 'owner';
  }

  /** This runs at each change of the room, and a verdict costs a fold. */
  async #contests(): Promise<Contest[]> {
    const { offers } = this.parts.view();
    const revision = offers?.revision;
    if (revision === undefined || revision !== this.#known.revision) {
      const contests = offers?.conflicts === 0 ? [] : await readContests(this.parts);
      this.#known = { revision, contests };
    }
    return this.#known.contests;
  }

  /** Drafts are shown to the channel only where this machine's owner has chosen to mirror one. */
  #routeOf({ drafts }: Contest): Route | undefined {
    const { links, bots } = this.parts;
    const link = drafts
      .flatMap(({ writers }) => writers)
      .flatMap(({ scope }) => links.of(scope ?? '') ?? [])
      .find(({ bot }) => botNamed(this.parts, bot));
    if (link) {
      return { bot: link.bot, threadId: link.threadId };
    }
    const bot = bots.find(({ connection }) => connection.state === 'connected');
    return bot && this.#canRule ? { bot: bot.settings.name, prefersDm: true } : undefined;
  }

  async #draw(card: string, contest: Contest): Promise<Body> {
    const { ledger, settings } = this.parts;
    const { id: conflict, path, line } = contest;
    const drafts = contest.drafts.map(({ hunk, size }) => ({ hunk, size }));
    await recordOffer(ledger, card, { conflict, path, line, drafts }, contest.drafts);
    return contestCard(card, contest, this.#canRule ? settings.ownerId : undefined);
  }

  async #whyStale({ id }: Action): Promise<string> {
    const closed = await this.closed(id);
    return closed
      ? `That card is no longer open, so nothing changed.\n${closed.content}`
      : HAS_CHANGED;
  }
}
