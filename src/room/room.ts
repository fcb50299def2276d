import { Emitter, type Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import { homeOf } from '../ledger/folds/actor';
import type { Position } from '../ledger/folds/order';
import type { Interaction } from '../ledger/record';
import type { RoomClient } from './client';
import type { Command, CommandOf, Handlers, Result } from './commands';
import { Conversations } from './conversations';
import { DiscordSlot, type HostDiscord } from './discord/slot';
import { followErasures } from './erasure/aftermath';
import { SyncedErasures } from './erasure/synced';
import { makeHandlers } from './handlers';
import { Lookout } from './members/lookout';
import { newsOf } from './news';
import { Offers } from './offers/offers';
import type { RoomParts } from './parts';
import { refuseIfOfMember } from './peers/guard';
import { Reception } from './peers/reception';
import { RigSlot, type HostRig } from './rig/slot';
import { describeRoom } from './room-view';
import { Errands } from './sessions/errands';
import { SYNCHRONIZATIONS } from './synchronizations';
import { Lifecycle } from './team/lifecycle';
import { BEGINNING, changedSince } from './timeline/changes';
import { loadMcp } from './tools/load-mcp';
import { ToolServer } from './tools/tool-server';
import { TranscriptFeed } from './transcript-feed';
import type { News, RoomView, TranscriptChange } from './views';
import type { WholeRoom } from './whole-room';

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
  readonly #handlers: Handlers;
  readonly #views = new Emitter<RoomView>();
  readonly #news = new Emitter<News>();
  readonly #owned = new Set<Disposable>();
  readonly #closing = new AbortController();
  #trouble: string | undefined;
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
    const tell = (news: News): void => this.#news.emit(news);
    const handlers = makeHandlers(this.#parts, tell);
    this.#handlers = {
      ...handlers,
      listUnverified: async () => ({ report: await this.#lookout.current() }),
      syncNow: (command) => erasures.around(async () => handlers.syncNow(command)),
      ...this.#rig.handlers,
      ...this.#discord.handlers,
    };
    this.#owned
      .add(parts.state)
      .add(parts.bulletin)
      .add(parts.bulletin.onDidChange(() => this.#publish()))
      .add(parts.knowledge)
      .add(parts.knowledge.onDidChange(() => this.#publish()))
      .add(parts.knowledge.onDidLose((loss) => tell({ type: 'noteOverridden', ...loss })))
      .add(parts.peers)
      .add(parts.peers.onDidChange(() => this.#publish()))
      .add(parts.ledger.onDidAppend((records) => this.#onAppended(records)))
      .add(parts.ledger.onDidFail((error) => this.#onWriteFailed(error)))
      .add(followErasures(parts, (news) => this.#news.emit(news)))
      .add(erasures)
      .add(parts.ledger.members.onDidRefold(() => this.#publish()))
      .add(this.#lookout)
      .add(this.#lookout.onDidChange(() => this.#publish()))
      .add(parts.state.onDidChange(() => this.#publish()))
      .add(parts.watches.book.onDidChange(() => this.#publish()))
      .add(parts.conflicts.onDidChange(() => this.#publish()))
      .add(this.#parts.offers.onDidChange(() => this.#publish()))
      .add(parts.files.onTrouble((message) => this.#onFileTrouble(message)))
      .add(this.#rig.onDidChange(() => this.#publish()))
      .add(this.#rig.onNews((news) => this.#news.emit({ type: 'rig', news })))
      .add(this.#discord.onDidChange(() => this.#publish()))
      .add(this.#discord.onNote((note) => tell({ type: 'discord', note })))
      .add(parts.sharing.onDidChange(() => this.#publish()))
      .add(parts.permissions.onDidChangeProblems(() => this.#publish()))
      .add(conversations.onDidChangeAgentState(() => this.#publish()));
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
    const { ledger } = this.#parts;
    const tell = (records: Interaction[]): void => listener(changedSince(records));
    const watches = [
      ledger.onDidAppend(tell),
      ledger.onDidImport(tell),
      ledger.members.onDidChange(() => listener(BEGINNING)),
      // A title or a name may be among them, and shows beside records of any age.
      ledger.erasures.onDidErase(() => listener(BEGINNING)),
    ];
    return { dispose: () => watches.forEach((watch) => watch.dispose()) };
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

  #onAppended(records: Interaction[]): void {
    if (this.#trouble) {
      this.#trouble = undefined;
      this.#publish();
    }
    for (const record of records) {
      if (homeOf(record.actor) === this.#parts.ledger.home) {
        this.#synchronize(record).catch((error: unknown) => this.#parts.log.warn(messageOf(error)));
      }
    }
  }

  async #synchronize(record: Interaction): Promise<void> {
    const room = this.#parts;
    await Promise.all(SYNCHRONIZATIONS.map(async (react) => react(record, room)));
    const news = await newsOf(record, room);
    if (news) {
      this.#news.emit(news);
    }
  }

  /** An agent must not go on working unrecorded. */
  #onWriteFailed(error: unknown): void {
    const trouble = messageOf(error);
    this.#parts.conversations.live.forEach(({ turn }) => turn?.fail(trouble));
    if (trouble !== this.#trouble) {
      this.#trouble = trouble;
      this.#parts.log.warn(trouble);
      this.#publish();
    }
  }

  #onFileTrouble(message: string): void {
    this.#parts.log.warn(message);
    this.#news.emit({ type: 'fileTrouble', message });
  }

  #publish(): void {
    this.#views.emit(this.#view());
  }

  #view(): RoomView {
    return {
      ...describeRoom(this.#parts),
      offers: this.#parts.offers.view,
      rig: this.#rig.view,
      discord: this.#discord.view,
      sharing: this.#parts.sharing.shown,
      unverified: this.#lookout.report,
      trouble: this.#trouble,
    };
  }
}
