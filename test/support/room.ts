import { spawn, type ChildProcess } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { BridgeHost } from '../../src/discord/host';
import { hostRig } from '../../src/knot/host';
import type { EndingRow, Row, ToolRow } from '../../src/ledger/folds/rows';
import { readAll } from '../../src/ledger/reader';
import { openSqliteStore } from '../../src/ledger/sqlite/sqlite-store';
import type { RoomClient } from '../../src/room/client';
import { roomStorage } from '../../src/room/home';
import type { Party } from '../../src/room/remote/party';
import { joinRoom, type SharedRoom } from '../../src/room/remote/shared-room';
import { openRoom, type HoldingOptions } from '../../src/room/open-room';
import type { Access } from '../../src/room/sharing/access';
import { applyChanges, type RoomView, type TranscriptChange } from '../../src/room/views';
import { DIST, ROOT, tempFolder } from './sandbox';
import { agentPids, promptsSeen, scriptedServer } from './scripted-agent';

const HOLDER = path.join(__dirname, 'room-holder.ts');

/** A folder and a home of their own, whose default agent is the scripted one. */
export class Site {
  readonly root = tempFolder();
  readonly folder = path.join(this.root, 'project');
  readonly home = path.join(this.root, 'home');
  readonly agentState = path.join(this.root, 'agent');
  readonly env = { PATH: process.env.PATH, HOME: this.root, SystemRoot: process.env.SystemRoot };
  readonly warnings: string[] = [];
  readonly log = {
    info: () => {},
    trace: () => {},
    warn: (message: string) => this.warnings.push(message),
  };
  readonly settings: Record<string, unknown>;
  readonly repositorySettings: Record<string, unknown> = {};
  /** Of the Discord bots, by name. */
  readonly tokens: Record<string, string> = {};
  /** How it reaches a shared room, from the next `loadSharing` on. */
  access: Access | undefined;

  constructor(...agentFlags: string[]) {
    mkdirSync(this.folder);
    this.settings = {
      'quipu.defaultAgentType': 'scripted',
      'quipu.agentServers': { scripted: scriptedServer(this.agentState, ...agentFlags) },
    };
  }

  get prompts() {
    return promptsSeen(this.agentState);
  }

  get pids() {
    return agentPids(this.agentState);
  }

  get ledgerFolder() {
    return path.join(roomStorage(this.home, this.folder), 'ledger');
  }

  file(name: string) {
    return path.join(this.folder, name);
  }

  get options(): HoldingOptions {
    const { folder, home, env, log } = this;
    const setting = (key: string) => this.settings[key];
    const repositorySettings = (key: string) => [this.repositorySettings[key]].filter(Boolean);
    const tokenOf = async ({ name }) => this.tokens[name];
    const hostDiscord = (site) => new BridgeHost(site, { dist: DIST, tokenOf });
    return {
      folder,
      home,
      dist: DIST,
      env,
      setting,
      repositorySettings,
      access: async () => this.access,
      log,
      hostRig,
      hostDiscord,
    };
  }

  /** Holds the room, and serves it to nobody. */
  async open(): Promise<RoomClient> {
    const room = await openRoom(this.options);
    onTestFinished(() => room.close());
    return room;
  }

  /** Opens the room as a surface does. `settings` differ from those of the site. */
  async join(kind: Party['kind'] = 'window', settings = {}): Promise<SharedRoom> {
    const setting = (key: string) => ({ ...this.settings, ...settings })[key];
    const room = await joinRoom({ ...this.options, setting }, kind);
    onTestFinished(() => room.close());
    return room;
  }

  /** Opens the room on its latest conversation, or on a first one. */
  async chat(): Promise<Chat> {
    const room = await this.open();
    const latest = viewOf(room).agents[0]?.conversations[0];
    return Chat.watch(room, (latest ?? (await room.run({ type: 'newConversation' }))).scope);
  }

  /** Sends a message in a room that another process holds, so that the test can kill it. */
  sendElsewhere(...lines: string[]): ChildProcess {
    const { folder, home, settings } = this;
    const job = JSON.stringify({ folder, home, dist: DIST, settings, text: lines.join('\n') });
    const holder = spawn(process.execPath, ['--import', 'tsx', HOLDER, job], {
      cwd: ROOT,
      env: this.env,
      stdio: ['pipe', 'inherit', 'inherit'],
    });
    onTestFinished(() => void holder.kill('SIGKILL'));
    return holder;
  }

  /** What is on disk at this moment. */
  async records(directory = this.ledgerFolder) {
    const { log } = this;
    const store = await openSqliteStore({ directory, dist: DIST, readOnly: true, log });
    try {
      return await readAll(store, {});
    } finally {
      await store.close();
    }
  }
}

/** One conversation as a surface sees it. */
export class Chat {
  rows: Row[] = [];
  hasEarlier = false;
  readonly changes: TranscriptChange[] = [];

  private constructor(
    readonly room: RoomClient,
    readonly scope: string,
  ) {}

  /** A new conversation with the default agent. */
  static async begin(room: RoomClient): Promise<Chat> {
    return Chat.watch(room, (await room.run({ type: 'newConversation' })).scope);
  }

  static async watch(room: RoomClient, scope: string, { previews = false } = {}): Promise<Chat> {
    const chat = new Chat(room, scope);
    await room.watchTranscript(
      scope,
      (changes) => {
        chat.changes.push(...changes);
        chat.rows = applyChanges(chat.rows, changes);
        if (changes[0].type === 'reset') {
          chat.hasEarlier = changes[0].hasEarlier;
        }
      },
      { previews },
    );
    return chat;
  }

  get view() {
    return viewOf(this.room);
  }

  get status() {
    const { agents, knots } = this.view;
    const conversations = [...agents, ...knots].flatMap((agent) => agent.conversations);
    return conversations.find(({ scope }) => scope === this.scope);
  }

  get tools(): ToolRow[] {
    return this.rows.filter((row) => row.kind === 'tool');
  }

  get endings(): EndingRow[] {
    return this.rows.filter((row) => row.kind === 'ending');
  }

  /** Each row in a few words, to compare a whole conversation at a glance. */
  get story(): string[] {
    return this.rows.map(tell);
  }

  async send(...lines: string[]): Promise<string> {
    const { scope } = this;
    return (await this.room.run({ type: 'send', scope, text: lines.join('\n') })).turn;
  }

  /** Such a message is not held back by a request that an earlier turn left open. */
  async sendFromTerminal(...lines: string[]): Promise<string> {
    const message = { scope: this.scope, text: lines.join('\n'), place: 'terminal' as const };
    return (await this.room.run({ type: 'send', ...message })).turn;
  }

  /** Sends a message and waits for its turn to end. */
  async ask(...lines: string[]): Promise<EndingRow> {
    return this.ending(await this.send(...lines));
  }

  ending(turn: string): Promise<EndingRow> {
    return until(() => this.endings.find((row) => row.turn === turn));
  }

  /** Waits for an open request, and answers with its id. */
  async request(): Promise<string> {
    // Rows come a frame after the room's view, so one may still show a request that has closed.
    const isOpen = ({ id }: ToolRow) => this.view.approvals.some((open) => open.id === id);
    const row = await until(() =>
      this.tools.find((tool) => tool.status === 'waiting' && isOpen(tool)),
    );
    return row.id;
  }

  settle(approval: string, decision: 'allow' | 'deny', place: 'panel' | 'notification' = 'panel') {
    return this.room.run({ type: 'settle', approval, decision, place });
  }

  stop() {
    return this.room.run({ type: 'stop', scope: this.scope, place: 'panel' });
  }
}

export function viewOf(room: RoomClient): RoomView {
  let view;
  room.watchRoom((latest) => (view = latest)).dispose();
  return view;
}

export async function until<Value>(read: () => Value | Promise<Value>) {
  let value: Value;
  await expect.poll(async () => (value = await read())).toBeTruthy();
  return value as NonNullable<Value>;
}

function tell(row: Row): string {
  switch (row.kind) {
    case 'tool':
      return `tool: ${row.call.kind} ${row.status}`;
    case 'plan':
      return `plan: ${row.steps.map((step) => step.text).join(', ')}`;
    case 'ending':
      return `ending: ${row.outcome}`;
    case 'question':
      return `question: ${row.status}`;
    case 'shell':
      return `shell: ${row.end?.outcome ?? 'running'}, ${row.delivery}`;
    case 'draft':
      return `draft: ${row.outcome}`;
    default:
      return `${row.kind}: ${row.text}`;
  }
}
