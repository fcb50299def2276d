import type { Server } from 'node:http';
import {
  GatewayCloseCodes as Close,
  GatewayDispatchEvents as Event,
  GatewayIntentBits as Intent,
  GatewayOpcodes as Op,
  type GatewayIdentifyData,
  type GatewayResumeData,
  type GatewaySendPayload,
} from 'discord-api-types/v10';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Application, Guild } from './model';
import { channelPayload, guildPayload, memberPayload } from './payloads';
import { can } from './permissions';
import { snowflake, timeOf } from './snowflakes';
import type { Dispatch, World } from './world';

const LOGIN_PAUSE = 5000;
const LOGINS_A_DAY = 1000;
const RESUMABLE_FOR = 3 * 60_000;

interface Session {
  id: string;
  bot: Application;
  intents: number;
  /** Every event so far, for a resume. */
  frames: string[];
  socket?: WebSocket;
  leftAt?: number;
}

export class Gateway {
  /** How often each event is sent: 0 loses it, and 2 repeats it. */
  copiesOf: (type: Event) => number = () => 1;
  /** Whether a bot gets one login in five seconds. Off, or each restart would have to wait. */
  pacesLogins = false;
  readonly #sockets: WebSocketServer;
  readonly #lastLogins = new Map<Application, number>();
  #sessions: Session[] = [];

  constructor(
    private readonly world: World,
    server: Server,
  ) {
    this.#sockets = new WebSocketServer({ server });
    this.#sockets.on('connection', (socket) => this.#greet(socket));
    world.events.on((event) => this.#dispatch(event));
  }

  connectionsOf(bot: Application): number {
    return this.#sessions.filter((session) => session.bot === bot && session.socket).length;
  }

  /** Cuts every socket, or those of one bot, without a word. */
  drop({ resumable = true, bot }: { resumable?: boolean; bot?: Application } = {}): void {
    const sessions = this.#sessions.filter((session) => !bot || session.bot === bot);
    const sockets = bot ? sessions.map(({ socket }) => socket) : [...this.#sockets.clients];
    sockets.forEach((socket) => socket?.terminate());
    sessions.forEach((session) => this.#leave(session, resumable));
  }

  closeWith(bot: Application, code: Close): void {
    for (const session of this.#sessions.filter((each) => each.bot === bot)) {
      session.socket?.close(code);
      this.#leave(session, false);
    }
  }

  #greet(socket: WebSocket): void {
    socket.on('error', () => socket.terminate());
    socket.on('close', (code) => {
      const session = this.#sessions.find((each) => each.socket === socket);
      if (session) {
        this.#leave(session, code !== 1000 && code !== 1001);
      }
    });
    socket.on('message', (data) => {
      const frame = JSON.parse(String(data)) as GatewaySendPayload;
      if (socket.readyState !== socket.OPEN) {
        return;
      }
      if (frame.op === Op.Heartbeat) {
        send(socket, Op.HeartbeatAck);
      } else if (frame.op === Op.Identify) {
        this.#identify(socket, frame.d);
      } else if (frame.op === Op.Resume) {
        this.#resume(socket, frame.d);
      }
    });
    send(socket, Op.Hello, { heartbeat_interval: 41_250 });
  }

  #identify(socket: WebSocket, { token, intents }: GatewayIdentifyData): void {
    const { world } = this;
    const bot = world.bots.find((each) => each.token === token.replace(/^Bot /, ''));
    if (!bot || bot.logins >= LOGINS_A_DAY) {
      return socket.close(Close.AuthenticationFailed, 'Authentication failed.');
    }
    const allowed = bot.hasMessageContent ? Intent.MessageContent : 0;
    const privileged = Intent.MessageContent | Intent.GuildMembers | Intent.GuildPresences;
    if (intents & privileged & ~allowed) {
      return socket.close(Close.DisallowedIntents, 'Disallowed intent(s).');
    }
    if (this.pacesLogins && world.now < this.#lastLogins.get(bot) + LOGIN_PAUSE) {
      return send(socket, Op.InvalidSession, false);
    }
    this.#lastLogins.set(bot, world.now);
    bot.logins++;
    const session: Session = { id: snowflake(), bot, intents, frames: [], socket };
    this.#sessions.push(session);
    tell(session, Event.Ready, {
      ...{ v: 10, user: bot.user, session_id: session.id, shard: [0, 1] },
      application: { id: bot.id, flags: 0 },
      resume_gateway_url: world.origin.replace('http', 'ws'),
      guilds: world.guildsOf(bot).map(({ id }) => ({ id, unavailable: true })),
    });
    for (const guild of world.guildsOf(bot)) {
      tell(session, Event.GuildCreate, wholeGuild(world, guild, bot));
    }
  }

  #resume(socket: WebSocket, { token, session_id, seq }: GatewayResumeData): void {
    const session = this.#sessions.find(({ id }) => id === session_id);
    const isStale = this.world.now > session?.leftAt + RESUMABLE_FOR;
    if (session?.bot.token !== token.replace(/^Bot /, '') || isStale) {
      return send(socket, Op.InvalidSession, false);
    }
    session.socket?.terminate();
    Object.assign(session, { socket, leftAt: undefined });
    session.bot.resumes++;
    session.frames.slice(seq).forEach((frame) => socket.send(frame));
    tell(session, Event.Resumed, {});
  }

  #leave(session: Session, isResumable: boolean): void {
    session.socket = undefined;
    session.leftAt ??= this.world.now;
    this.#sessions = this.#sessions.filter((each) => isResumable || each !== session);
  }

  #dispatch({ type, channel, only, intent, dataFor }: Dispatch): void {
    const copies = this.copiesOf(type);
    for (const session of this.#sessions) {
      const { bot, intents, socket } = session;
      const mayKnow = only ? only === bot : can(channel, bot.id, 'ViewChannel');
      // A click that finds no bot is lost.
      const isLost = type === Event.InteractionCreate && !socket;
      if (mayKnow && !isLost && (!intent || intents & intent)) {
        const data = dataFor(bot, Boolean(intents & Intent.MessageContent));
        Array.from({ length: copies }, () => tell(session, type, data));
      }
    }
  }
}

/** What a bot is told of a guild when it logs in or joins. */
export function wholeGuild(world: World, guild: Guild, bot: Application): object {
  const threads = world.threads.filter(
    (each) => each.guild === guild && !each.isArchived && can(each, bot.id, 'ViewChannel'),
  );
  return {
    ...guildPayload(guild),
    ...{ unavailable: false, joined_at: timeOf(guild.id), member_count: guild.members.size },
    members: [memberPayload(world, guild, bot.id)],
    channels: world.channelsOf(guild).map((channel) => channelPayload(channel)),
    threads: threads.map((thread) => channelPayload(thread)),
  };
}

function tell({ frames, socket }: Session, t: Event, d: object): void {
  frames.push(JSON.stringify({ op: Op.Dispatch, t, s: frames.length + 1, d }));
  socket?.send(frames.at(-1));
}

function send(socket: WebSocket, op: Op, d: unknown = null): void {
  socket.send(JSON.stringify({ op, d, s: null, t: null }));
}
