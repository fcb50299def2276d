import * as vscode from 'vscode';
import { Serial } from '../../common/serial';
import {
  dashboardMessageSchema,
  type CardRequest,
  type DashboardHostMessage,
  type DashboardMessage,
} from '../../webview/protocol/dashboard';
import { replyTo } from '../../webview/protocol/reply';
import { onPageMessage } from '../panel/page';
import { agentsIn, locateAgent } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import type { Terminals } from '../team/terminals';
import { describeBoard } from './board';
import { DiffCounts } from './diff-counts';

/** Each message takes time from the thread that all the window's pages share. */
const GATHER_MS = 100;

/** Keeps a dashboard's page current while it is in sight, and does what the page asks. */
export class DashboardPresenter implements vscode.Disposable {
  readonly #counts = new DiffCounts(() => this.#presentSoon());
  readonly #requests = new Serial();
  readonly #listeners: vscode.Disposable;
  #presented: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isDisposed = false;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly rooms: Rooms,
    private readonly terminals: Terminals,
  ) {
    this.#listeners = vscode.Disposable.from(
      this.#counts,
      rooms.onDidChange(() => this.#presentSoon()),
      terminals.onDidChange(() => this.#presentSoon()),
      panel.onDidChangeViewState(() => this.#present()),
      onPageMessage(panel.webview, dashboardMessageSchema, (message) => this.#take(message)),
    );
  }

  dispose(): void {
    this.#isDisposed = true;
    clearTimeout(this.#timer);
    this.#listeners.dispose();
  }

  async #take(message: DashboardMessage): Promise<unknown> {
    switch (message.type) {
      case 'ready':
        await this.rooms.opened();
        this.#presented = undefined;
        this.#present();
        return;
      case 'addAgent':
        return vscode.commands.executeCommand('quipu.newAgent');
      case 'openFolder':
        return vscode.commands.executeCommand('vscode.openFolder');
      case 'openAgent':
        return vscode.commands.executeCommand('quipu.selectAgent', message.address);
      case 'request': {
        const { id, request } = message;
        this.#post(await replyTo(id, () => this.#requests.run(() => this.#carryOut(request))));
        return;
      }
    }
  }

  async #carryOut(request: CardRequest): Promise<void> {
    const located = locateAgent(this.rooms, request.address);
    if (!located) {
      throw new Error('This agent is no longer here.');
    }
    const { id: agent, name, presence, current } = located.agent;
    const client = await located.room.open();
    if (request.type === 'continueDelivery') {
      await client.run({ type: 'continueDelivery', agent });
    } else if (presence === 'stopped') {
      throw new Error(`${name} is stopped. Open it to start it.`);
    } else {
      const scope = current ?? (await client.run({ type: 'startAgent', agent })).scope;
      await client.run({ type: 'send', scope, text: request.text, place: 'panel' });
    }
  }

  #presentSoon(): void {
    if (this.#isInSight) {
      this.#timer ??= setTimeout(() => this.#present(), GATHER_MS);
    }
  }

  #present(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#isInSight) {
      this.#counts.follow([]);
      return;
    }
    this.#counts.follow(agentsIn(this.rooms.all).map(({ agent }) => agent.folder));
    const board = describeBoard(this.rooms, this.terminals, this.#counts);
    const json = JSON.stringify(board);
    if (json !== this.#presented) {
      this.#presented = json;
      this.#post({ type: 'board', board });
    }
  }

  #post(message: DashboardHostMessage): void {
    if (!this.#isDisposed) {
      void this.panel.webview.postMessage(message);
    }
  }

  get #isInSight(): boolean {
    return !this.#isDisposed && this.panel.visible;
  }
}
