import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import {
  formMessageSchema,
  type FormMessage,
  type FormNews,
  type FormState,
  type Progress,
  type Review,
} from '../../webview/protocol/agent-editor';
import { loadPage, onPageMessage } from '../panel/page';
import type { FolderRoom } from '../rooms/folder-room';
import { browseFolder } from './folders';
import { reviewOf } from './review';
import { save } from './save';
import type { FormServices } from './services';

const MANAGERS = { personas: 'quipu.managePersonas', prompts: 'quipu.managePrompts' };

/** One form in an editor tab. The page owns what is typed, and this judges and saves it. */
export class FormTab implements vscode.Disposable {
  readonly #listeners: vscode.Disposable;
  #progress: Progress = { state: 'editing' };
  /** The review that the page has, as JSON. */
  #posted: string | undefined;
  #isDisposed = false;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    public state: FormState,
    private readonly services: FormServices,
  ) {
    const { rooms, terminals, extensionUri } = services;
    this.#listeners = vscode.Disposable.from(
      onPageMessage(panel.webview, formMessageSchema, (message) => this.#take(message)),
      rooms.onDidChange(() => this.#refresh()),
      terminals.onDidChange(() => this.#refresh()),
      vscode.workspace.onDidChangeConfiguration(() => this.#refresh()),
    );
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    panel.title = this.#review().title;
    loadPage(panel.webview, extensionUri, { bundle: 'agent-editor-page', title: 'Agent editor' });
  }

  reveal(): void {
    this.panel.reveal();
  }

  /** Leaves the tab itself open, for the editor to restore. */
  dispose(): void {
    this.#isDisposed = true;
    this.#listeners.dispose();
  }

  get #room(): FolderRoom | undefined {
    return this.services.rooms.get(this.state.room);
  }

  async #take(message: FormMessage): Promise<void> {
    switch (message.type) {
      case 'ready':
        this.#posted = undefined;
        this.#post({ type: 'state', state: this.state });
        this.#refresh();
        break;
      case 'change':
        this.state = { ...this.state, draft: message.draft };
        this.#refresh(this.#progress.state === 'failed' ? { state: 'editing' } : this.#progress);
        break;
      case 'focused':
        this.#refresh();
        break;
      case 'submit':
        await this.#submit();
        break;
      case 'cancel':
        this.panel.dispose();
        break;
      case 'browse':
        await this.#browse();
        break;
      case 'manage':
        await vscode.commands.executeCommand(MANAGERS[message.library]);
    }
  }

  async #browse(): Promise<void> {
    const folder = this.#room && (await browseFolder(this.#room, this.state.draft.folder));
    if (folder !== undefined) {
      this.#post({ type: 'browsed', folder });
    }
  }

  async #submit(): Promise<void> {
    const room = this.#room;
    if (!room || this.#progress.state === 'saving' || this.#review().obstacle !== undefined) {
      this.#refresh();
      return;
    }
    this.#refresh({ state: 'saving' });
    let shown: string | undefined;
    try {
      shown = await save(room, this.state);
    } catch (error) {
      if (this.#isDisposed) {
        throw error;
      }
      this.#refresh({ state: 'failed', cause: messageOf(error) });
      return;
    }
    this.panel.dispose();
    if (shown !== undefined) {
      await vscode.commands.executeCommand('quipu.revealAgent', { room: room.id, agent: shown });
    }
  }

  #review(): Review {
    return reviewOf(this.#room, this.state, this.services.terminals);
  }

  #refresh(progress = this.#progress): void {
    this.#progress = progress;
    const news: FormNews = { type: 'review', review: this.#review(), progress };
    const json = JSON.stringify(news);
    if (json !== this.#posted) {
      this.#posted = json;
      this.panel.title = news.review.title;
      this.#post(news);
    }
  }

  #post(news: FormNews): void {
    if (!this.#isDisposed) {
      void this.panel.webview.postMessage(news);
    }
  }
}
