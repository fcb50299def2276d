import type * as vscode from 'vscode';

/** Unsent text for each conversation. The window keeps it, so it outlives the extension host. */
export class Drafts {
  constructor(private readonly memento: vscode.Memento) {}

  get(scope: string): string {
    return this.memento.get(`draft:${scope}`, '');
  }

  async set(scope: string, text: string): Promise<void> {
    await this.memento.update(`draft:${scope}`, text || undefined);
  }
}
