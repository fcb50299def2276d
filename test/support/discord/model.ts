import {
  ChannelType,
  ComponentType,
  MessageType,
  type APIApplicationCommand,
  type APIEmbed,
  type APIMessageReference,
  type APIUser,
} from 'discord-api-types/v10';
import { snowflake } from './snowflakes';

/** A bot, and what the developer portal holds about it. */
export interface Application {
  /** Also the id of its user. */
  id: string;
  user: APIUser;
  token: string;
  role: Role;
  /** The portal's switch for the privileged intent. */
  hasMessageContent: boolean;
  commands: APIApplicationCommand[];
  /** How many requests have registered commands. */
  registrations: number;
  logins: number;
  resumes: number;
}

export interface Role {
  id: string;
  name: string;
  permissions: bigint;
  botId?: string;
}

export interface Guild {
  id: string;
  name: string;
  ownerId: string;
  /** The first is `@everyone`, whose id is the guild's. */
  roles: Role[];
  /** The ids of each member's roles. */
  members: Map<string, string[]>;
}

export interface Upload {
  name: string;
  data: Buffer | string;
  contentType?: string;
}

export interface Attachment {
  id: string;
  name: string;
  data: Buffer;
  text: string;
  contentType?: string;
}

/** A row, a button, a menu, a label or an input. */
export interface Component {
  type: ComponentType;
  custom_id?: string;
  label?: string;
  style?: number;
  url?: string;
  emoji?: { name?: string };
  disabled?: boolean;
  required?: boolean;
  value?: string;
  min_values?: number;
  max_values?: number;
  max_length?: number;
  options?: { label: string; value: string; description?: string }[];
  components?: Component[];
  component?: Component;
}

/** A text channel, a thread or a DM. */
export class Channel {
  /** Oldest first, without those that were deleted. */
  readonly messages: Message[] = [];
  /** By the id of a role or a member. */
  readonly overwrites = new Map<string, { allow: bigint; deny: bigint }>();
  guild?: Guild;
  parent?: Channel;
  /** Of a DM. */
  recipients: APIUser[] = [];
  ownerId?: string;
  isArchived = false;
  isLocked = false;
  archivedAt = new Date().toISOString();
  idleMinutes = 1440;
  renamedAt: number[] = [];

  constructor(
    readonly type: ChannelType,
    public name: string,
    readonly id = snowflake(),
  ) {}

  get isDm(): boolean {
    return this.type === ChannelType.DM;
  }

  /** Its messages without Discord's own, such as the notice of a pin. */
  get posts(): Message[] {
    return this.messages.filter((message) => !message.isSystem);
  }

  get texts(): string[] {
    return this.posts.map((message) => message.text);
  }

  get pins(): Message[] {
    return this.messages.filter((message) => message.isPinned);
  }
}

/** A message as it stands now: edits and reactions change this object. */
export class Message {
  readonly id = snowflake();
  type = MessageType.Default;
  content = '';
  embeds: APIEmbed[] = [];
  components: Component[] = [];
  files: Attachment[] = [];
  flags = 0;
  nonce?: string | number;
  reference?: APIMessageReference;
  mentions = { users: [] as string[], roles: [] as string[], everyone: false };
  /** The id of each user and role that any version has pinged, and `everyone`. */
  readonly pinged: string[] = [];
  /** The text of each version, oldest first. */
  readonly versions: string[] = [];
  /** The ids of those who reacted, by emoji. */
  readonly reactors = new Map<string, string[]>();
  editedAt: string | null = null;
  pinnedAt?: string;
  lateEdits = 0;
  isDeleted = false;
  /** Of a response to an interaction. */
  applicationId?: string;

  constructor(
    readonly channel: Channel,
    readonly author: APIUser,
    /** On the server's own clock. */
    readonly sentAt: number,
  ) {}

  get isSystem(): boolean {
    return ![MessageType.Default, MessageType.Reply, MessageType.ChatInputCommand].includes(
      this.type,
    );
  }

  get isPinned(): boolean {
    return this.pinnedAt !== undefined;
  }

  /** The id of the message that it answers. */
  get replyTo(): string | undefined {
    return this.reference?.message_id;
  }

  /** Its content and the words of its embeds. */
  get text(): string {
    return [this.content, ...this.embeds.flatMap(wordsOf)].filter(Boolean).join('\n');
  }

  get reactions(): string[] {
    return [...this.reactors.keys()];
  }

  get controls(): Component[] {
    return this.components.flatMap((row) => row.components ?? []);
  }

  /** The labels of the buttons that can be clicked. */
  get buttons(): string[] {
    return this.controls
      .filter(({ type, disabled }) => type === ComponentType.Button && !disabled)
      .map(({ label, emoji }) => label ?? emoji.name);
  }

  reactionsOf({ id }: { id: string }): string[] {
    return this.reactions.filter((emoji) => this.reactors.get(emoji).includes(id));
  }
}

export function wordsOf({ author, title, description, fields = [], footer }: APIEmbed): string[] {
  const inFields = fields.flatMap(({ name, value }) => [name, value]);
  return [author?.name, title, description, ...inFields, footer?.text].filter(Boolean);
}
