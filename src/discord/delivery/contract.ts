import type { APIEmbed, RESTPostAPIChannelMessageJSONBody } from 'discord-api-types/v10';
import type { Disposable } from '../../common/emitter';
import type { Subject } from '../../ledger/discord-patches';
import type { Hash } from '../../ledger/record';
import type { Bot, TextFile } from '../gateway/contract';
import type { Glyph } from '../glyphs';

/** One message, within Discord's limits. An edit removes what is absent. */
export interface Body {
  content: string;
  embeds?: APIEmbed[];
  components?: RESTPostAPIChannelMessageJSONBody['components'];
  files?: TextFile[];
  /** Nobody else can be pinged. */
  pingsOwner?: boolean;
}

export interface MessageAddress {
  channelId: string;
  messageId: string;
}

/** What one message should show. */
export interface Post {
  /** The same after a restart, so that it is sent once. */
  key: string;
  /** A channel or thread. With `prefersDm`, it is where the post goes if DMs are closed. */
  channelId?: string;
  prefersDm?: boolean;
  subject: Subject;
  causes: Hash[];
  body: Body;
  /** The id of a message in the same channel, which may be gone. */
  replyTo?: string;
  isPinned?: boolean;
  /** It is expected to change. Edits are paced, and `openPosts` has it until it is shown without this. */
  isOpen?: boolean;
  /** Asked just before each attempt to send it, and never for an edit. On false it is given up. */
  maySend?: () => Promise<boolean>;
}

export interface Posted extends MessageAddress {
  key: string;
  /** The bot's name in the setting. */
  bot: string;
  subject: Subject;
  isDm: boolean;
  /** Why it is in the channel although it prefers a DM, such as "the owner's DMs are closed". */
  whyNoDm?: string;
}

/** A channel or thread has turned out to be deleted, locked or out of one bot's reach. */
export interface Loss {
  bot: string;
  channelId: string;
  /** A sentence. */
  reason: string;
}

/** Makes Discord show what it is given, whatever fails on the way. No caller has to wait for it. */
export interface Outbox {
  /** How many posts Discord is yet to get. */
  readonly waiting: number;
  onDidChange(listener: () => void): Disposable;
  /**
   * Sends the post once, or edits it if its body differs. New posts to a channel keep their order,
   * and a newer body replaces one that waits. Resolves when Discord has it, or with undefined if it
   * never will, as when it was deleted. Rejects only when the bridge closes.
   */
  show(bot: Bot, post: Post): Promise<Posted | undefined>;
  /** Leaves `glyph` as the bot's only status reaction there. Settles as `show` does. */
  mark(bot: Bot, message: MessageAddress, glyph: Glyph | undefined): Promise<void>;
  /** Also one whose message was deleted. */
  find(key: string): Promise<Posted | undefined>;
  /** The post that a message is. It waits for sends under way, whose event may come first. */
  postOf(message: MessageAddress): Promise<Posted | undefined>;
  /** Also those from before a restart. */
  openPosts(kind: Subject['kind']): Promise<Posted[]>;
  /** The open posts that were sent with no answer, as before a crash. Showing one finds its message. */
  unanswered(bot: Bot, kind: Subject['kind']): Promise<Omit<Post, 'body'>[]>;
  onDidLoseChannel(listener: (loss: Loss) => void): Disposable;
  close(): Promise<void>;
}
