import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type * as vscode from 'vscode';
import * as z from 'zod';
import { Emitter, type Disposable } from '../../common/emitter';
import { draftAttachmentSchema, type DraftAttachment } from '../../ledger/attachment';
import type { SavedDraft } from '../../webview/protocol/writing';
import { withAttachments } from '../../webview/shared/draft-attachments';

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

  constructor(
    private readonly memento: vscode.Memento,
    private readonly storage: vscode.Uri,
  ) {}

  get(scope: string): SavedDraft {
    return { text: this.memento.get(`draft:${scope}`, ''), attachments: this.#read(scope) };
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
      this.#write(scope, parts.attachments);
    }
    this.#changes.emit({ scope, parts, source });
  }

  attach(scope: string, added: DraftAttachment[]): void {
    this.save(scope, { attachments: withAttachments(this.#read(scope), added) }, this);
  }

  #read(scope: string): DraftAttachment[] {
    try {
      const saved: unknown = JSON.parse(readFileSync(this.#fileOf(scope), 'utf8'));
      return z.array(draftAttachmentSchema).parse(saved);
    } catch {
      // Most drafts have no file, and a damaged one must not keep the conversation from opening.
      return [];
    }
  }

  #write(scope: string, attachments: DraftAttachment[]): void {
    const file = this.#fileOf(scope);
    if (attachments.length === 0) {
      rmSync(file, { force: true });
      return;
    }
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(`${file}.new`, JSON.stringify(attachments), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  }

  #fileOf(scope: string): string {
    const name = createHash('sha256').update(scope).digest('hex');
    return path.join(this.storage.fsPath, 'drafts', `${name}.json`);
  }
}
