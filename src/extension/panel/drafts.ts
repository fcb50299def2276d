import path from 'node:path';
import * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import type { DraftAttachment } from '../../ledger/attachment';
import type { SavedDraft } from '../../webview/protocol/writing';
import { withAttachments } from '../../webview/shared/draft-attachments';
import { inertText } from '../notification-text';
import type { AttachmentFiles } from './attachment-files';

export interface DraftChange {
  scope: string;
  parts: Partial<SavedDraft>;
  /** The panel that made it, and so knows of it. */
  source: object;
}

/**
 * What is unsent in each conversation, kept so that it outlives the extension host. Attachments
 * go in files, because VS Code writes the whole memento again at each key press.
 */
export class Drafts {
  readonly #changes = new Emitter<DraftChange>();
  #loadedFiles: AttachmentFiles | undefined;

  constructor(
    private readonly memento: vscode.Memento,
    private readonly storage: vscode.Uri,
  ) {}

  /** Before a room opens. Reading attachments takes their schema, which activation does without. */
  async load(): Promise<void> {
    const { AttachmentFiles } = await import('./attachment-files');
    this.#loadedFiles ??= new AttachmentFiles(
      path.join(this.storage.fsPath, 'drafts'),
      (message) => {
        void vscode.window.showWarningMessage(inertText(message));
      },
    );
  }

  get(scope: string): SavedDraft {
    return { text: this.memento.get(`draft:${scope}`, ''), attachments: this.#files.read(scope) };
  }

  onDidChange(listener: (change: DraftChange) => void): Disposable {
    return this.#changes.on(listener);
  }

  /** Takes effect at once, so that every panel hears of changes in the order that they were made. */
  save(scope: string, parts: Partial<SavedDraft>, source: object): void {
    if (parts.text !== undefined) {
      void this.memento.update(`draft:${scope}`, parts.text || undefined);
    }
    if (parts.attachments) {
      this.#files.write(scope, parts.attachments);
    }
    this.#changes.emit({ scope, parts, source });
  }

  attach(scope: string, added: DraftAttachment[]): void {
    this.save(scope, { attachments: withAttachments(this.#files.read(scope), added) }, this);
  }

  get #files(): AttachmentFiles {
    if (!this.#loadedFiles) {
      throw new Error('No room has been opened, so no conversation has a draft.');
    }
    return this.#loadedFiles;
  }
}
