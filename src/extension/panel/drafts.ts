import type * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import type { SavedDraft } from '../../webview/protocol/writing';

export interface DraftChange {
  scope: string;
  /** The panel that made it, and so knows of it. */
  source: object;
}

/** What is unsent in each conversation. The window keeps it, so it outlives the extension host. */
export class Drafts {
  readonly #changes = new Emitter<DraftChange>();

  constructor(private readonly memento: vscode.Memento) {}

  get(scope: string): SavedDraft {
    return {
      text: this.memento.get(`draft:${scope}`, ''),
      attachments: this.memento.get(`attachments:${scope}`, []),
    };
  }

  onDidChange(listener: (change: DraftChange) => void): Disposable {
    return this.#changes.on(listener);
  }

  async save(scope: string, parts: Partial<SavedDraft>, source: object): Promise<void> {
    const { text, attachments } = { ...this.get(scope), ...definedIn(parts) };
    const saved = [
      this.memento.update(`draft:${scope}`, text || undefined),
      this.memento.update(`attachments:${scope}`, attachments.length > 0 ? attachments : undefined),
    ];
    this.#changes.emit({ scope, source });
    await Promise.all(saved);
  }
}

function definedIn(parts: Partial<SavedDraft>): Partial<SavedDraft> {
  return Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined));
}
