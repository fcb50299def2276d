import type * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import { loadInSteps } from '../../room/load-in-steps';
import type { FocusTarget, UncheckedRequest } from '../../webview/protocol';
import { replyTo } from '../../webview/protocol/reply';
import type { Address } from '../rooms/address';
import type { FolderRoom } from '../rooms/folder-room';
import { showError } from '../show-error';
import { setComposerFocus } from '../writing/composer-focus';
import { Outbox } from './outbox';
import { loadPage } from './page';
import type { PanelServices } from './services';
import { runShortcut } from './shortcuts';
import { addressOf, type Subject } from './subject';

/** Keeps one webview, wherever it is placed, in step with its subject, and answers it. */
export class Presenter implements vscode.Disposable {
  readonly #outbox = new Outbox((parcel) => {
    if (!this.#isDisposed) {
      void this.webview.postMessage(parcel);
    }
  });
  // Both load while the page does.
  readonly #protocol = import('../../webview/protocol');
  readonly #requests = loadInSteps(() => import('../../room/commands')).then(
    () => import('./requests'),
  );
  readonly #focuses = new Emitter<void>();
  readonly #uses = new Emitter<void>();
  readonly #messageListener: vscode.Disposable;
  readonly #draftListener: Disposable;
  /** The conversations that this page has shown: the only ones that it may act on. */
  readonly #roomsByScope = new Map<string, FolderRoom>();
  #transcript: { scope: string; watch: Promise<Disposable | undefined> } | undefined;
  #subject: Subject = { screen: { kind: 'opening' } };
  /** The screen that the page has, as JSON. */
  #postedScreen: string | undefined;
  #isDisposed = false;

  constructor(
    private readonly webview: vscode.Webview,
    private readonly services: PanelServices,
    /** For a tab: the conversation that it is about. */
    private readonly tab?: Address,
  ) {
    this.#messageListener = webview.onDidReceiveMessage((raw: unknown) => {
      this.#receive(raw).catch(showError);
    });
    this.#draftListener = services.drafts.onDidChange(({ scope, parts, source }) => {
      if (source !== this && this.#roomsByScope.has(scope)) {
        this.#outbox.post({ type: 'draft', scope, draft: parts });
      }
    });
    loadPage(webview, services.extension.extensionUri, { bundle: 'webview', title: 'Quipu' });
  }

  /** Fires when the page gets the keyboard focus. */
  onDidFocus(listener: () => void): Disposable {
    return this.#focuses.on(listener);
  }

  /** Fires at the first click or key after that. */
  onDidUse(listener: () => void): Disposable {
    return this.#uses.on(listener);
  }

  present(subject: Subject): void {
    this.#subject = subject;
    const scope = addressOf(subject)?.scope;
    if (scope !== this.#transcript?.scope) {
      this.#unwatch();
      if (subject.room && scope !== undefined) {
        this.#watch(subject.room, scope);
      }
    }
    // A room changes with each step of each of its agents, and most of that concerns other pages.
    const screen = JSON.stringify(subject.screen);
    if (screen !== this.#postedScreen) {
      this.#postedScreen = screen;
      this.#outbox.post({ type: 'screen', screen: subject.screen, tab: this.tab });
    }
  }

  focus(target: FocusTarget): void {
    this.#outbox.post({ type: 'focus', target });
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#messageListener.dispose();
    this.#draftListener.dispose();
    void setComposerFocus(this, false);
    this.#unwatch();
  }

  async #receive(raw: unknown): Promise<void> {
    const { panelMessageSchema } = await this.#protocol;
    const { data: message, error } = panelMessageSchema.safeParse(raw);
    if (error) {
      this.services.log.warn(`Ignored a malformed message from the panel: ${error.message}`);
      return;
    }
    switch (message.type) {
      case 'ready':
        this.#greet();
        return;
      case 'received':
        this.#outbox.acknowledge();
        return;
      case 'focused':
        this.#focuses.emit();
        return;
      case 'used':
        this.#uses.emit();
        return;
      case 'shortcut':
        return runShortcut(message.shortcut);
      case 'request':
        this.#outbox.post(await replyTo(message.id, () => this.#answer(message.request)));
        return;
    }
  }

  #greet(): void {
    const isFirstPage = !this.#outbox.isOpen;
    this.#outbox.open();
    if (isFirstPage) {
      return;
    }
    // The page was loaded anew, as when its panel moves to another window.
    this.#unwatch();
    this.#postedScreen = undefined;
    this.present(this.#subject);
  }

  async #answer(request: UncheckedRequest): Promise<unknown> {
    const room = this.#roomsByScope.get(request.scope);
    if (!room) {
      throw new Error('This panel does not show that conversation.');
    }
    if (request.type === 'send') {
      this.#outbox.holdForReply();
    }
    const { answerRequest } = await this.#requests;
    return answerRequest(request, { ...this.services, room, source: this });
  }

  #watch(room: FolderRoom, scope: string): void {
    this.#roomsByScope.set(scope, room);
    this.#outbox.post({ type: 'draft', scope, draft: this.services.drafts.get(scope) });
    const watch: Promise<Disposable | undefined> = room
      .open()
      .then((client) =>
        client.watchTranscript(
          scope,
          (changes) => {
            // A watch that was given up while it loaded still delivers its first rows.
            if (this.#transcript?.watch === watch) {
              this.#outbox.post({ type: 'transcript', scope, changes });
            }
          },
          { previews: true },
        ),
      )
      .catch((error: unknown) => {
        void showError(`Cannot read the conversation. ${messageOf(error)}`);
        return undefined;
      });
    this.#transcript = { scope, watch };
  }

  #unwatch(): void {
    void this.#transcript?.watch.then((watch) => watch?.dispose());
    this.#transcript = undefined;
  }
}
