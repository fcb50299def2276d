import * as vscode from 'vscode';
import type { Prompt } from '../../webview/protocol/writing';
import { addPrompt, changePrompt, readLibrary } from './library';

export const PROMPT_SCHEME = 'quipu-prompt';

/** The path names the tab. The query holds what a new prompt needs when it is first saved. */
export function promptUri(id: string, name: string): vscode.Uri {
  return vscode.Uri.from({
    scheme: PROMPT_SCHEME,
    path: `/${name.replace(/[/\\]/g, ' ')}.md`,
    query: new URLSearchParams({ id, name }).toString(),
  });
}

/** Shows each prompt as a file, so that it is edited, saved and restored like any other. */
export class PromptFiles implements vscode.FileSystemProvider, vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.#changes.event;
  readonly #listener = vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration('quipu.prompts')) {
      this.#announce();
    }
  });
  #changedAt = Date.now();

  stat(uri: vscode.Uri): vscode.FileStat {
    if (uri.path === '/') {
      return { type: vscode.FileType.Directory, ctime: 0, mtime: 0, size: 0 };
    }
    const size = this.readFile(uri).length;
    return { type: vscode.FileType.File, ctime: 0, mtime: this.#changedAt, size };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return Buffer.from(savedPrompt(uri)?.text ?? '');
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const text = new TextDecoder().decode(content).replaceAll('\r\n', '\n');
    if (text.trim() === '') {
      throw new Error('A prompt needs some text.');
    }
    const saved = savedPrompt(uri);
    await (saved ? changePrompt(saved, { text }) : addPrompt({ ...identityOf(uri), text }));
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  dispose(): void {
    this.#listener.dispose();
    this.#changes.dispose();
  }

  #announce(): void {
    this.#changedAt = Date.now();
    const open = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === PROMPT_SCHEME);
    this.#changes.fire(open.map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
  }
}

function savedPrompt(uri: vscode.Uri): Prompt | undefined {
  const { id } = identityOf(uri);
  return readLibrary().prompts.find((prompt) => prompt.id === id);
}

function identityOf(uri: vscode.Uri): { id: string; name: string } {
  const { id, name } = Object.fromEntries(new URLSearchParams(uri.query));
  if (!id || !name) {
    throw vscode.FileSystemError.FileNotFound(uri);
  }
  return { id, name };
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions('Use “Quipu: Manage Prompts” for that.');
}
