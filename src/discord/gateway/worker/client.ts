import {
  Client,
  GatewayIntentBits,
  Options,
  SimpleShardingStrategy,
  type WebSocketOptions,
} from 'discord.js';

export interface Hooks {
  /** Awaited before each new socket. */
  beforeConnect: (canResume: boolean) => Promise<void>;
  onIdentify: () => void;
}

type Manager = Parameters<NonNullable<WebSocketOptions['buildStrategy']>>[0];

/** The private part of the library that opens every socket. */
interface Shard {
  id: number;
  internalConnect: () => Promise<void>;
}

const INTENTS = [
  GatewayIntentBits.Guilds,
  GatewayIntentBits.GuildMessages,
  GatewayIntentBits.GuildMessageReactions,
  GatewayIntentBits.DirectMessages,
  GatewayIntentBits.DirectMessageReactions,
  GatewayIntentBits.MessageContent,
];

/** Only raw events are used, since the others are dropped for whatever is not cached. */
const NO_CACHES = Options.cacheWithLimits({
  DMMessageManager: 0,
  GuildEmojiManager: 0,
  GuildMemberManager: 0,
  GuildMessageManager: 0,
  GuildScheduledEventManager: 0,
  GuildStickerManager: 0,
  MessageManager: 0,
  PresenceManager: 0,
  ReactionManager: 0,
  ReactionUserManager: 0,
  ThreadMemberManager: 0,
  UserManager: 0,
  VoiceStateManager: 0,
});

export function makeClient(apiUrl: string | undefined, hooks: Hooks): Client {
  // `beforeConnect` has waited already, and with no socket open meanwhile.
  const waitForIdentify = (): Promise<void> => {
    hooks.onIdentify();
    return Promise.resolve();
  };
  return new Client({
    intents: INTENTS,
    makeCache: NO_CACHES,
    rest: apiUrl ? { api: apiUrl.replace(/\/+$/, '') } : {},
    ws: {
      buildStrategy: (manager) => new PacedStrategy(manager, hooks),
      buildIdentifyThrottler: () => ({ waitForIdentify }),
    },
  });
}

/** Left alone, a shard tries twice a second for as long as the gateway is down. */
class PacedStrategy extends SimpleShardingStrategy {
  readonly #manager: Manager;
  readonly #hooks: Hooks;

  constructor(manager: Manager, hooks: Hooks) {
    super(manager);
    this.#manager = manager;
    this.#hooks = hooks;
  }

  override async spawn(shardIds: number[]): Promise<void> {
    await super.spawn(shardIds);
    const { shards } = this as unknown as { shards: Map<number, Shard> };
    shards.forEach((shard) => this.#pace(shard));
  }

  #pace(shard: Shard): void {
    const connect = shard.internalConnect.bind(shard);
    let isWaiting = false;
    shard.internalConnect = async () => {
      // A failed handshake is both an error and a close, and each asks for a new socket.
      if (isWaiting) {
        return;
      }
      isWaiting = true;
      const session = await this.#manager.options.retrieveSessionInfo(shard.id);
      await this.#hooks.beforeConnect(Boolean(session));
      isWaiting = false;
      await connect();
    };
  }
}
