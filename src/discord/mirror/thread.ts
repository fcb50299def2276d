import type { Source, Subject } from '../../ledger/discord-patches';
import { compare, type Position } from '../../ledger/folds/order';
import type { Hash } from '../../ledger/record';
import type { Body, MessageAddress, Post, Posted } from '../delivery/contract';
import type { Bot } from '../gateway/contract';
import type { Link } from '../links';
import { agentIn } from '../lookup';
import type { BridgeParts } from '../parts';
import { discordUrl } from '../urls';
import type { Scene } from './render/words';

const ERASED: Body = { content: '-# [erased]' };

/** One thing to say, in as many messages as it takes. Their keys are `<key>/1`, `<key>/2`, … */
export interface Passage {
  key: string;
  subject: Subject;
  causes: Hash[];
  bodies: Body[];
  replyTo?: string;
  isOpen?: boolean;
}

/** Where the posts of one link go. */
export class Thread {
  /** The keys of the posts that Discord is yet to get. */
  readonly #waiting = new Set<string>();

  constructor(
    readonly parts: BridgeParts,
    readonly link: Link,
    readonly bot: Bot,
  ) {}

  get scene(): Scene {
    const view = this.parts.view();
    const agent = agentIn(view, this.link.scope);
    return {
      ownerId: this.parts.settings.ownerId,
      threadId: this.link.threadId,
      agentName: agent?.name ?? this.link.bot,
      folder: agent?.folder ?? view.folder,
    };
  }

  /** A key of this thread alone, since a conversation can be given another. */
  keyFor(kind: string, id: string): string {
    return `${kind}:${this.link.threadId}/${id}`;
  }

  /** Whether a message shows in the thread. The one that it was opened from has the thread's id. */
  has({ channelId, messageId }: Source): boolean {
    return [channelId, messageId].includes(this.link.threadId);
  }

  /** Whether a record was there before the conversation had this thread. */
  precedes(position: Position): boolean {
    const { since } = this.link;
    return since !== undefined && compare(position, since) <= 0;
  }

  async urlOf({ channelId, messageId }: MessageAddress): Promise<string> {
    const { guildId } = this.bot.self ?? (await this.bot.connected());
    return discordUrl(guildId, channelId, messageId);
  }

  /** The first of its messages. */
  find({ key }: Pick<Passage, 'key'>): Promise<Posted | undefined> {
    return this.parts.outbox.find(`${key}/1`);
  }

  /** Resolves with the first message once Discord has them all. */
  async post(passage: Passage): Promise<Posted | undefined> {
    const [first] = await Promise.all(
      passage.bodies.map(async (body, index) => {
        const post = this.#postOf(passage, index, body);
        this.#waiting.add(post.key);
        try {
          return await this.parts.outbox.show(this.bot, post);
        } finally {
          this.#waiting.delete(post.key);
        }
      }),
    );
    return first;
  }

  /** Changes the messages that a passage has or is about to get, and adds none. */
  async revise(passage: Passage): Promise<void> {
    const { outbox } = this.parts;
    const posts: Post[] = [];
    for (let index = 0; ; index++) {
      const post = this.#postOf(passage, index, passage.bodies[index] ?? ERASED);
      const isWaiting = this.#waiting.has(post.key);
      const posted = await outbox.find(post.key);
      if (isWaiting || posted?.channelId === post.channelId) {
        posts.push(post);
      } else if (index >= passage.bodies.length) {
        break;
      }
    }
    await Promise.all(posts.map((post) => outbox.show(this.bot, post)));
  }

  #postOf(passage: Passage, index: number, body: Body): Post {
    const { key, subject, causes, bodies, replyTo, isOpen } = passage;
    const isLast = subject.kind === 'reply' && index === bodies.length - 1;
    return {
      key: `${key}/${index + 1}`,
      channelId: this.link.threadId,
      subject: isLast ? { ...subject, isLast } : subject,
      causes,
      body,
      replyTo,
      isOpen,
    };
  }
}
