import {
  RESTJSONErrorCodes as Code,
  type APIUser,
  type GatewayDispatchEvents,
} from 'discord-api-types/v10';
import { Emitter } from '../../../src/common/emitter';
import type { Interaction } from './interaction';
import type { Application, Attachment, Channel, Guild, Message } from './model';
import { found } from './refusal';

/** Something that happened, which the gateway tells each bot that may know. */
export interface Dispatch {
  type: GatewayDispatchEvents;
  /** Only those who can see it are told. */
  channel?: Channel;
  only?: Application;
  intent?: number;
  dataFor: (bot: Application, readsContent: boolean) => object;
}

/** All that this Discord holds. */
export class World {
  readonly users = new Map<string, APIUser>();
  readonly bots: Application[] = [];
  readonly guilds: Guild[] = [];
  readonly channels = new Map<string, Channel>();
  readonly attachments = new Map<string, Attachment>();
  readonly interactions: Interaction[] = [];
  readonly nonces = new Map<string, Message>();
  /** The ids of those who take no DMs. */
  readonly closedDms = new Set<string>();
  readonly events = new Emitter<Dispatch>();
  /** Such as `http://127.0.0.1:1234`. */
  origin = '';
  applicationOwner: APIUser;
  /** The clock of every deadline. Only a test moves it, so a busy machine misses none. */
  now = 0;

  channel(id: string): Channel {
    return found(this.channels.get(id), Code.UnknownChannel);
  }

  user(id: string): APIUser {
    return found(this.users.get(id), Code.UnknownUser);
  }

  message(channel: Channel, id: string): Message {
    const message = channel.messages.find((each) => each.id === id);
    return found(message, Code.UnknownMessage);
  }

  guildsOf({ id }: { id: string }): Guild[] {
    return this.guilds.filter((guild) => guild.members.has(id));
  }

  channelsOf(guild: Guild): Channel[] {
    return [...this.channels.values()].filter((each) => each.guild === guild && !each.parent);
  }

  /** Oldest first. */
  get threads(): Channel[] {
    return [...this.channels.values()].filter((channel) => channel.parent);
  }
}
