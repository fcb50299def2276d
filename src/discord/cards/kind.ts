import type { APIModalInteractionResponseCallbackData } from 'discord-api-types/v10';
import type { Hash } from '../../ledger/record';
import type { Body } from '../delivery/contract';
import type { Answer } from '../interactions';
import type { Action, KindName } from './action';

export type Form = APIModalInteractionResponseCallbackData;

/** What a form came back with, by the id of each part. A text is a list of one. */
export type Filled = ReadonlyMap<string, string[]>;

/** Where a card goes. With `prefersDm`, the thread is for closed DMs. */
export interface Route {
  /** Its name in the setting. */
  bot: string;
  threadId?: string;
  prefersDm?: boolean;
}

/** Something that waits for the owner. */
export interface OpenCard {
  id: string;
  /** The card is drawn again when this differs. */
  revision: string;
  scope?: string;
  turn?: string;
  causes: Hash[];
  /** Absent if it is not for Discord. A card that is there already stays until it closes. */
  route?: Route;
  /** What the operator note says is asked, if there is to be one. */
  asks?: string;
  /** Its `pingsOwner` holds only for the first time that it is sent. */
  draw(): Promise<Body>;
}

/** Has the last word on sending a card that another machine could send too. */
export interface Turnstile {
  maySend(id: string): Promise<boolean>;
  /** Discord has the card, or this attempt has ended without one. */
  onSent(id: string, isPosted: boolean): void;
}

/** One kind of thing that the owner answers on a card. */
export interface CardKind {
  readonly name: KindName;
  readonly turnstile?: Turnstile;
  /** All that waits now. `posted` are the ids that have an open card. */
  open(posted: string[]): Promise<OpenCard[]>;
  /** What the card shows once it no longer waits. Undefined if it does, or the room knows none. */
  closed(id: string): Promise<Body | undefined>;
  /** The form that a click opens. Discord cannot wait for one, so it comes from the view alone. */
  formFor(action: Action): Form | undefined;
  /** Does what the owner has clicked or filled in. Answers with what the card will not tell them. */
  act(action: Action, filled: Filled): Promise<Answer | undefined>;
}
