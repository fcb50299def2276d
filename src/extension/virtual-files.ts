import * as vscode from 'vscode';

/** A file system whose files can be read and written, but not listed, made, moved or deleted. */
export abstract class VirtualFiles implements vscode.FileSystemProvider, vscode.Disposable {
  protected readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;

  abstract stat(uri: vscode.Uri): vscode.FileStat | Promise<vscode.FileStat>;
  abstract readFile(uri: vscode.Uri): Uint8Array | Promise<Uint8Array>;
  abstract writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void>;

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  createDirectory(): never {
    return this.refuse();
  }

  delete(): never {
    return this.refuse();
  }

  rename(): never {
    return this.refuse();
  }

  dispose(): void {
    this.changes.dispose();
  }

  protected abstract refuse(): never;
}
