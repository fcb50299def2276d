import { randomBytes } from 'node:crypto';
import { InteractionResponseType, MessageFlags, type InteractionType } from 'discord-api-types/v10';
import { until } from '../room';
import type { Modal } from './limits';
import type { Application, Channel, Message } from './model';
import { snowflake } from './snowflakes';

/** A click, a choice, a submitted modal or a command, and what the bot made of it. */
export class Interaction {
  readonly id = snowflake();
  readonly token = randomBytes(24).toString('hex');
  /** How it was acknowledged. */
  response?: InteractionResponseType;
  modal?: Modal;
  /** What `@original` names. */
  original?: Message;
  /** The messages that answer it, private or not. */
  readonly replies: Message[] = [];

  constructor(
    readonly type: InteractionType,
    readonly bot: Application,
    readonly channel: Channel,
    readonly createdAt: number,
    /** The one whose control was used. */
    readonly message?: Message,
  ) {}

  /** The texts that only the person who acted can see. */
  get privateTexts(): string[] {
    return this.#shown.filter(isPrivate).map(({ text }) => text);
  }

  /** Waits for the acknowledgement, and answers with its name, such as `UpdateMessage`. */
  async acknowledged(): Promise<keyof typeof InteractionResponseType> {
    const response = await until(() => this.response);
    return InteractionResponseType[response] as keyof typeof InteractionResponseType;
  }

  /** Waits for the first reply that shows more than "thinking". */
  reply(): Promise<Message> {
    return until(() => this.#shown[0]);
  }

  /** Waits for the first reply that only the person who acted can see, and answers with its text. */
  privateReply(): Promise<string> {
    return until(() => this.privateTexts[0]);
  }

  opened(): Promise<Modal> {
    return until(() => this.modal);
  }

  get #shown(): Message[] {
    return this.replies.filter(({ flags }) => !(flags & MessageFlags.Loading));
  }
}

export function isPrivate({ flags }: Message): boolean {
  return Boolean(flags & MessageFlags.Ephemeral);
}
