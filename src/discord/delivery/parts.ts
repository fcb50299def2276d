import type { BridgeParts } from '../parts';
import type { Bot } from '../gateway/contract';
import type { Book } from './book';
import type { Post } from './contract';
import type { Courier } from './courier';

/** What the parts of one Outbox share. */
export interface DeliveryParts extends Pick<BridgeParts, 'note'> {
  book: Book;
  courier: Courier;
  home: string;
  ownerId: string;
}

/** A post, and who is to deliver it. */
export interface Errand {
  bot: Bot;
  post: Post;
}
