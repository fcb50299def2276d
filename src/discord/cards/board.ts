import { Serial } from '../../common/serial';
import type { Post, Posted } from '../delivery/contract';
import type { Bot } from '../gateway/contract';
import { botNamed, type BridgeParts } from '../parts';
import type { CardKind, OpenCard } from './kind';
import { askingNote } from './note';

/** An open card that the outbox has been given. */
interface Hung {
  bot: Bot;
  place: Omit<Post, 'body'>;
  /** Absent for one from before a restart. */
  revision?: string;
  posted: Promise<Posted | undefined>;
}

/** Keeps Discord's cards of one kind in step with what waits for the owner. */
export class Board {
  readonly #hung = new Map<string, Hung>();
  readonly #steps = new Serial();
  #isDue = false;

  constructor(
    private readonly parts: BridgeParts,
    readonly kind: CardKind,
  ) {
    this.#step(() => this.#load());
  }

  /** Cheap to call on every change: calls that come during a pass share the next one. */
  refresh(): void {
    if (!this.#isDue) {
      this.#isDue = true;
      this.#step(() => this.#pass());
    }
  }

  /** Posts afresh each open card that is gone. Undefined stands for one that never got there. */
  replace(isGone: (posted: Posted | undefined) => boolean): void {
    const check = async (id: string, hung: Hung): Promise<void> => {
      if (isGone(await hung.posted)) {
        this.#step(() => this.#drop(id, hung));
        this.#step(() => this.#pass());
      }
    };
    this.#step(() => this.#hung.forEach((hung, id) => this.parts.detach(check(id, hung))));
  }

  /** After a crash, a card that Discord has may be a known post only once it has been hung again. */
  async whenHung(id: string): Promise<void> {
    await this.#steps.drained();
    await this.#hung.get(id)?.posted;
  }

  /** Closes the cards whose sending a restart cut short, and that have been settled since. */
  sweep(bot: Bot): void {
    this.#step(async () => {
      const places = await this.parts.outbox.unanswered(bot, this.kind.name);
      const open = places.length > 0 ? await this.kind.open([...this.#hung.keys()]) : [];
      for (const place of places) {
        const { id } = place.subject;
        if (id !== undefined && !this.#hung.has(id) && !open.some((card) => card.id === id)) {
          await this.#close(id, { bot, place });
        }
      }
    });
  }

  #step(task: () => void | Promise<void>): void {
    const { detach, closing } = this.parts;
    detach(this.#steps.run(async () => (closing.aborted ? undefined : task())));
  }

  async #load(): Promise<void> {
    for (const posted of await this.parts.outbox.openPosts(this.kind.name)) {
      const { key, channelId, subject } = posted;
      const bot = botNamed(this.parts, posted.bot);
      if (bot && subject.id !== undefined) {
        const place = { key, channelId, subject, causes: [] };
        this.#hung.set(subject.id, { bot, place, posted: Promise.resolve(posted) });
      }
    }
  }

  async #pass(): Promise<void> {
    this.#isDue = false;
    const open = await this.kind.open([...this.#hung.keys()]);
    for (const [id, hung] of [...this.#hung]) {
      if (!open.some((card) => card.id === id)) {
        await this.#close(id, hung);
      }
    }
    for (const card of open) {
      const hung = this.#hung.get(card.id);
      await (hung ? this.#redraw(card, hung) : this.#hang(card));
    }
  }

  /** Not while its bot is offline: by the time that it is back, nothing may be left to ask. */
  async #hang(card: OpenCard): Promise<void> {
    const { outbox, detach, note } = this.parts;
    const { id, scope, turn, causes, route, revision } = card;
    const bot = route && botNamed(this.parts, route.bot);
    if (!route || bot?.connection.state !== 'connected') {
      return;
    }
    const { key, isFirst } = await this.#unusedKey(id);
    const place = {
      key,
      channelId: route.threadId,
      prefersDm: route.prefersDm,
      subject: { kind: this.kind.name, id, scope, turn },
      causes,
    };
    const drawn = await card.draw();
    const body = { ...drawn, pingsOwner: isFirst && drawn.pingsOwner };
    const { turnstile } = this.kind;
    const maySend = turnstile && (() => turnstile.maySend(id));
    const posted = outbox.show(bot, { ...place, body, isOpen: true, maySend });
    this.#hung.set(id, { bot, place, revision, posted });
    const tell = (sent: Posted | undefined): void => {
      turnstile?.onSent(id, sent !== undefined);
      if (card.asks !== undefined) {
        note({ bot: bot.settings.name, text: askingNote(card.asks, sent) });
      }
    };
    detach(posted.then(tell));
  }

  async #redraw(card: OpenCard, hung: Hung): Promise<void> {
    const { outbox } = this.parts;
    const { bot, place, revision } = hung;
    if (revision !== card.revision && bot.connection.state === 'connected') {
      const drawn = await card.draw();
      const pingsOwner = drawn.pingsOwner && !(await outbox.find(place.key));
      this.#change(bot, { ...place, body: { ...drawn, pingsOwner }, isOpen: true });
      hung.revision = card.revision;
    }
  }

  async #close(id: string, { bot, place }: Pick<Hung, 'bot' | 'place'>): Promise<void> {
    const body = (await this.kind.closed(id)) ?? { content: 'This card is no longer open.' };
    this.#hung.delete(id);
    this.#change(bot, { ...place, body });
  }

  async #drop(id: string, hung: Hung): Promise<void> {
    if (this.#hung.get(id) !== hung) {
      return;
    }
    this.#hung.delete(id);
    if (await hung.posted) {
      // So the outbox learns that this one is open no longer.
      const body = { content: 'This card was replaced.' };
      this.#change(hung.bot, { ...hung.place, body });
    }
  }

  /** The outbox would send a card that Discord does not have yet, and so pass by the turnstile. */
  #change(bot: Bot, post: Post): void {
    const maySend = this.kind.turnstile && (() => Promise.resolve(false));
    this.parts.detach(this.parts.outbox.show(bot, { ...post, maySend }));
  }

  /** A key is sent once, so a card that replaces a deleted one needs another. */
  async #unusedKey(id: string): Promise<{ key: string; isFirst: boolean }> {
    for (let copy = 1; ; copy++) {
      const key = `${this.kind.name}:${id}#${copy}`;
      if (!(await this.parts.outbox.find(key))) {
        return { key, isFirst: copy === 1 };
      }
    }
  }
}
