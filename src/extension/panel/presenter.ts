import type * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import {
  panelMessageSchema,
  type FocusTarget,
  type HostMessage,
  type PanelMessage,
  type UncheckedRequest,
} from '../../webview/protocol';
import type { FolderRoom } from '../rooms/folder-room';
import { showError } from '../show-error';
import { loadPage } from './page';
import { answerRequest } from './requests';
import type { PanelServices } from './services';
import { runShortcut } from './shortcuts';
import { addressOf, type Subject } from './subject';

/** Keeps one webview, wherever it is placed, in step with its subject, and answers it. */
export class Presenter implements vscode.Disposable {
  readonly #messageListener: vscode.Disposable;
  readonly #draftListener: Disposable;
  /** The conversations that this page has shown: the only ones that it may act on. */
  readonly #roomsByScope = new Map<string, FolderRoom>();
  #transcript: { scope: string; watch: Promise<Disposable | undefined> } | undefined;
  #pendingFocus: FocusTarget | undefined;
  #isReady = false;

  constructor(
    private readonly webview: vscode.Webview,
    private subject: Subject,
    private readonly services: PanelServices,
  ) {
    this.#messageListener = webview.onDidReceiveMessage((raw: unknown) => {
      const message = panelMessageSchema.safeParse(raw);
      if (message.success) {
        this.#receive(message.data).catch(showError);
      } else {
        services.log.warn(`Ignored a malformed message from the panel: ${message.error.message}`);
      }
    });
    this.#draftListener = services.drafts.onDidChange(({ scope, source }) => {
      if (source !== this && this.#roomsByScope.has(scope)) {
        this.#post({ type: 'draft', scope, draft: services.drafts.get(scope) });
      }
    });
    loadPage(webview, services.extension.extensionUri);
  }

  present(subject: Subject): void {
    this.subject = subject;
    if (!this.#isReady) {
      return;
    }
    const scope = addressOf(subject)?.scope;
    if (scope !== this.#transcript?.scope) {
      this.#unwatch();
      if (subject.room && scope !== undefined) {
        this.#watch(subject.room, scope);
      }
    }
    this.#post({ type: 'screen', screen: subject.screen });
  }

  focus(target: FocusTarget): void {
    if (this.#isReady) {
      this.#post({ type: 'focus', target });
    } else {
      this.#pendingFocus = target;
    }
  }

  dispose(): void {
    this.#isReady = false;
    this.#messageListener.dispose();
    this.#draftListener.dispose();
    this.#unwatch();
  }

  async #receive(message: PanelMessage): Promise<void> {
    switch (message.type) {
      case 'ready':
        this.#greet();
        return;
      case 'shortcut':
        return runShortcut(message.shortcut);
      case 'request':
        return this.#answer(message.id, message.request);
    }
  }

  #greet(): void {
    this.#isReady = true;
    this.#unwatch();
    this.present(this.subject);
    if (this.#pendingFocus) {
      this.focus(this.#pendingFocus);
      this.#pendingFocus = undefined;
    }
  }

  async #answer(id: number, request: UncheckedRequest): Promise<void> {
    try {
      const room = this.#roomsByScope.get(request.scope);
      if (!room) {
        throw new Error('This panel does not show that conversation.');
      }
      const answer = await answerRequest(request, { ...this.services, room, source: this });
      this.#post({ type: 'answer', id, answer });
    } catch (error) {
      this.#post({ type: 'refusal', id, message: messageOf(error) });
    }
  }

  #watch(room: FolderRoom, scope: string): void {
    this.#roomsByScope.set(scope, room);
    this.#post({ type: 'draft', scope, draft: this.services.drafts.get(scope) });
    const watch: Promise<Disposable | undefined> = room
      .open()
      .then((client) =>
        client.watchTranscript(
          scope,
          (changes) => {
            // A watch that was given up while it loaded still delivers its first rows.
            if (this.#transcript?.watch === watch) {
              this.#post({ type: 'transcript', scope, changes });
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

  #post(message: HostMessage): void {
    if (this.#isReady) {
      void this.webview.postMessage(message);
    }
  }
}
