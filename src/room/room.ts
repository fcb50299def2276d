import { Emitter, type Disposable } from '../common/emitter';
import type { Position } from '../ledger/folds/order';
import type { RoomClient } from './client';
import type { Command, CommandOf, Handlers, Result } from './commands';
import { Conversations } from './conversations';
import { DiscordSlot, type HostDiscord } from './discord/slot';
import { followErasures } from './erasure/aftermath';
import { SyncedErasures } from './erasure/synced';
import { makeHandlers } from './handlers';
import { Lookout } from './members/lookout';
import { Offers } from './offers/offers';
import type { RoomParts } from './parts';
import { refuseIfOfMember } from './peers/guard';
import { Reception } from './peers/reception';
import { reactToRecords } from './reactions';
import { RigSlot, type HostRig } from './rig/slot';
import { describeRoom } from './room-view';
import { Errands } from './sessions/errands';
import { Lifecycle } from './team/lifecycle';
import { followChanges } from './timeline/changes';
import { loadMcp } from './tools/load-mcp';
import { ToolServer } from './tools/tool-server';
import { TranscriptFeed } from './transcript-feed';
import type { News, RoomView, TranscriptChange } from './views';
import type { WholeRoom } from './whole-room';
import { WriteTrouble } from './write-trouble';

/** What runs in the holder but is built on the room, so that a surface has to bring it. */
export interface Hosts {
  /** Without it, the room runs no rig while this process holds it. */
  hostRig?: HostRig;
  /** The same for the bridge to Discord. */
  hostDiscord?: HostDiscord;
}

/** Wires the parts together: commands in, records to synchronizations, views out. */
export class Room implements RoomClient {
  readonly #parts: WholeRoom;
  readonly #reception: Reception;
  readonly #rig: RigSlot;
  readonly #discord: DiscordSlot;
  readonly #lookout: Lookout;
  readonly #trouble: WriteTrouble;
  readonly #handlers: Handlers;
  readonly #views = new Emitter<RoomView>();
  readonly #news = new Emitter<News>();
  readonly #owned: Set<Disposable>;
  readonly #closing = new AbortController();
  #closed: Promise<void> | undefined;

  constructor(opened: Omit<RoomParts, 'closing' | 'toolServer'>, hosts: Hosts) {
    const toolServer = new ToolServer(async (scope, request, response) => {
      const { answerMcp } = await loadMcp();
      await answerMcp(this.#parts, scope, request, response);
    }, opened.log);
    const parts = { ...opened, toolServer, closing: this.#closing.signal };
    const conversations = new Conversations(parts);
    this.#parts = {
      ...parts,
      conversations,
      lifecycle: new Lifecycle(parts, conversations),
      errands: new Errands(parts.closing),
      offers: new Offers(parts),
    };
    this.#reception = new Reception(parts, conversations);
    this.#rig = new RigSlot(this.#parts, hosts.hostRig);
    this.#discord = new DiscordSlot(this, this.#parts, hosts.hostDiscord);
    this.#lookout = new Lookout(parts);
    const erasures = new SyncedErasures(this.#parts);
    this.#trouble = new WriteTrouble(this.#parts);
    const tell = (news: News): void => this.#news.emit(news);
    const handlers = makeHandlers(this.#parts, tell);
    this.#handlers = {
      ...handlers,
      listUnverified: async () => ({ report: await this.#lookout.current() }),
      syncNow: (command) => erasures.around(async () => handlers.syncNow(command)),
      ...this.#rig.handlers,
      ...this.#discord.handlers,
    };
    const publish = (): void => this.#views.emit(this.#view());
    this.#owned = new Set([
      parts.state,
      parts.bulletin,
      parts.knowledge,
      parts.peers,
      erasures,
      this.#trouble,
      reactToRecords(this.#parts, tell),
      followErasures(parts, tell),

      parts.knowledge.onDidLose((loss) => tell({ type: 'noteOverridden', ...loss })),
      parts.files.onTrouble((message) => {
        parts.log.warn(message);
        tell({ type: 'fileTrouble', message });
      }),
      this.#rig.onNews((news) => tell({ type: 'rig', news })),
      this.#discord.onNote((note) => tell({ type: 'discord', note })),

      parts.state.onDidChange(publish),
      parts.bulletin.onDidChange(publish),
      parts.knowledge.onDidChange(publish),
      parts.peers.onDidChange(publish),
      parts.ledger.members.onDidRefold(publish),
      parts.watches.book.onDidChange(publish),
      parts.conflicts.onDidChange(publish),
      parts.sharing.onDidChange(publish),
      parts.permissions.onDidChangeProblems(publish),
      conversations.onDidChangeAgentState(publish),
      this.#parts.offers.onDidChange(publish),
      this.#lookout.onDidChange(publish),
      this.#trouble.onDidChange(publish),
      this.#rig.onDidChange(publish),
      this.#discord.onDidChange(publish),
    ]);
  }

  async run<Type extends Command['type']>(
    command: CommandOf<Type> & { type: Type },
  ): Promise<Result<Type>> {
    this.#closing.signal.throwIfAborted();
    refuseIfOfMember(this.#parts, command);
    const handler: Handlers[Type] = this.#handlers[command.type];
    return handler(command);
  }

  watchRoom(listener: (view: RoomView) => void): Disposable {
    listener(this.#view());
    return this.#views.on(listener);
  }

  watchNews(listener: (news: News) => void): Disposable {
    return this.#news.on(listener);
  }

  watchRecords(listener: (since: Position) => void): Disposable {
    return followChanges(this.#parts.ledger, listener);
  }

  async watchTranscript(
    scope: string,
    listener: (changes: TranscriptChange[]) => void,
    { previews = false } = {},
  ): Promise<Disposable> {
    this.#closing.signal.throwIfAborted();
    const feed = new TranscriptFeed(scope, this.#parts, listener);
    const dispose = (): void => {
      this.#owned.delete(feed);
      feed.dispose();
    };
    this.#owned.add(feed);
    try {
      await feed.start({ previews });
    } catch (error) {
      dispose();
      throw error;
    }
    return { dispose };
  }

  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    this.#closing.abort(new Error(`The room of ${this.#parts.site.folder} is closed.`));
    this.#owned.forEach((owned) => owned.dispose());
    try {
      await Promise.all([
        this.#lookout.close(),
        this.#reception.close(),
        ...this.#parts.conversations.live.map((each) => each.close('interrupted')),
        this.#rig.close(),
        this.#discord.close(),
        this.#parts.shells.close(),
        this.#parts.watches.close(),
        this.#parts.errands.close(),
        this.#parts.offers.close(),
        this.#parts.pullRequests.close(),
      ]);
    } finally {
      this.#parts.toolServer.close();
      await this.#parts.sharing.close();
      await this.#parts.files.close();
      await this.#parts.foldCache.save();
      await this.#parts.ledger.close();
    }
  }

  #view(): RoomView {
    return {
      ...describeRoom(this.#parts),
      offers: this.#parts.offers.view,
      rig: this.#rig.view,
      discord: this.#discord.view,
      sharing: this.#parts.sharing.shown,
      unverified: this.#lookout.report,
      trouble: this.#trouble.reason,
    };
  }
}
