import path from 'node:path';
import { endLeftovers } from '../agents/process/leftovers';
import { Emitter, type Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import { homeOf } from '../ledger/folds/actor';
import type { Position } from '../ledger/folds/order';
import { Identity } from '../ledger/identity';
import { Ledger } from '../ledger/ledger';
import type { Interaction } from '../ledger/record';
import { openSqliteStore } from '../ledger/sqlite/sqlite-store';
import { Approvals } from './approvals';
import type { RoomClient, RoomOptions } from './client';
import type { Command, CommandOf, Handlers, Result } from './commands';
import { Conversations } from './conversations';
import { followErasures } from './erasure/aftermath';
import { makeFileParts } from './files/open-files';
import { makeHandlers } from './handlers';
import { ledgerFolder, roomStorage } from './home';
import { Knowledge } from './knowledge/knowledge';
import { LiveText } from './live-text';
import { newsOf } from './news';
import type { RoomParts } from './parts';
import { Permissions } from './permissions/permissions';
import { PullRequests } from './pull-requests/pull-requests';
import { Questions } from './questions';
import { markInterrupted } from './recovery';
import { RigSlot, type HostRig } from './rig/slot';
import { RoomState } from './room-state';
import { describeRoom } from './room-view';
import { Errands } from './sessions/errands';
import { Shells } from './shell/shells';
import { SYNCHRONIZATIONS } from './synchronizations';
import { Bulletin } from './team/bulletin';
import { Lifecycle } from './team/lifecycle';
import { agentOf, workplaceOf } from './team/lookup';
import { Post } from './team/post';
import { BEGINNING, changedSince } from './timeline/changes';
import { ToolServer } from './tools/tool-server';
import { TranscriptFeed } from './transcript-feed';
import type { News, RoomView, TranscriptChange } from './views';
import { Watches } from './watches/watches';
import type { WholeRoom } from './whole-room';

export interface HoldingOptions extends RoomOptions {
  /** Without it, the room runs no rig while this process holds it. */
  hostRig?: HostRig;
}

/** Takes the folder's room for this process, and tidies up after the one that had it before. */
export async function openRoom(options: HoldingOptions): Promise<RoomClient> {
  const { folder, home, dist, env, log } = options;
  const scratch = path.join(roomStorage(home, folder), 'scratch');
  const identity = await Identity.load(home);
  const store = await openSqliteStore({ directory: ledgerFolder(home, folder), dist, log });
  const ledger = new Ledger(store, identity);
  const state = new RoomState(ledger, log);
  const bulletin = new Bulletin(ledger);
  const knowledge = new Knowledge(ledger, log);
  const site = { folder, dist, installs: path.join(home, 'agents'), scratch, env, log };
  const permissions = new Permissions(options, {
    remembered: () => state.remembered.values(),
    workplaceOf: (scope) => workplaceOf(folder, agentOf(state, scope)),
  });
  const fileParts = makeFileParts(ledger, state, permissions, site);
  const isPassing = options.isPassing ?? false;
  const watches = new Watches({ ledger, state, permissions, site, log, isPassing });
  try {
    const leftovers = await endLeftovers(path.join(scratch, 'processes'));
    if (leftovers > 0) {
      log.info(`Ended what was left running after a crash (${leftovers}).`);
    }
    await ledger.erasures.finish();
    await state.load();
    await bulletin.load([...state.agents.keys()]);
    await knowledge.load();
    await fileParts.conflicts.load();
    await watches.load();
    await markInterrupted(ledger, state);
    await state.caughtUp();
  } catch (error) {
    await ledger.close().catch(() => undefined);
    throw error;
  }
  return new Room(
    {
      ...fileParts,
      ledger,
      state,
      approvals: new Approvals(ledger, state),
      questions: new Questions(ledger),
      shells: new Shells(ledger, state, site),
      watches,
      permissions,
      liveText: new LiveText(),
      post: new Post(ledger, state, options),
      bulletin,
      knowledge,
      pullRequests: new PullRequests(ledger, state),
      site,
      settings: options,
      log,
      isPassing,
    },
    options.hostRig,
  );
}

/** Wires the parts together: commands in, records to synchronizations, views out. */
class Room implements RoomClient {
  readonly #parts: WholeRoom;
  readonly #rig: RigSlot;
  readonly #handlers: Handlers;
  readonly #views = new Emitter<RoomView>();
  readonly #news = new Emitter<News>();
  readonly #owned = new Set<Disposable>();
  readonly #closing = new AbortController();
  #trouble: string | undefined;
  #closed: Promise<void> | undefined;

  constructor(opened: Omit<RoomParts, 'closing' | 'toolServer'>, hostRig: HostRig | undefined) {
    const toolServer = new ToolServer(async (scope, request, response) => {
      // Loaded on first use, for the sake of the MCP library.
      const { answerMcp } = await import('./tools/mcp');
      await answerMcp(this.#parts, scope, request, response);
    }, opened.log);
    const parts = { ...opened, toolServer, closing: this.#closing.signal };
    const conversations = new Conversations(parts);
    this.#parts = {
      ...parts,
      conversations,
      lifecycle: new Lifecycle(parts, conversations),
      errands: new Errands(parts.closing),
    };
    this.#rig = new RigSlot(this.#parts, hostRig);
    const tell = (news: News): void => this.#news.emit(news);
    this.#handlers = { ...makeHandlers(this.#parts, tell), ...this.#rig.handlers };
    this.#owned
      .add(parts.state)
      .add(parts.bulletin)
      .add(parts.bulletin.onDidChange(() => this.#publish()))
      .add(parts.knowledge)
      .add(parts.knowledge.onDidChange(() => this.#publish()))
      .add(parts.ledger.onDidAppend((records) => this.#onAppended(records)))
      .add(parts.ledger.onDidFail((error) => this.#onWriteFailed(error)))
      .add(followErasures(parts, (news) => this.#news.emit(news)))
      .add(parts.state.onDidChange(() => this.#publish()))
      .add(parts.watches.book.onDidChange(() => this.#publish()))
      .add(parts.conflicts.onDidChange(() => this.#publish()))
      .add(parts.files.onTrouble((message) => this.#onFileTrouble(message)))
      .add(this.#rig.onDidChange(() => this.#publish()))
      .add(this.#rig.onNews((news) => this.#news.emit({ type: 'rig', news })))
      .add(parts.permissions.onDidChangeProblems(() => this.#publish()))
      .add(conversations.onDidChangeAgentState(() => this.#publish()));
  }

  async run<Type extends Command['type']>(
    command: CommandOf<Type> & { type: Type },
  ): Promise<Result<Type>> {
    this.#closing.signal.throwIfAborted();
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
        ...this.#parts.conversations.live.map((each) => each.close('interrupted')),
        this.#rig.close(),
        this.#parts.shells.close(),
        this.#parts.watches.close(),
        this.#parts.errands.close(),
        this.#parts.pullRequests.close(),
      ]);
    } finally {
      this.#parts.toolServer.close();
      await this.#parts.files.close();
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
    return { ...describeRoom(this.#parts), rig: this.#rig.view, trouble: this.#trouble };
  }
}
