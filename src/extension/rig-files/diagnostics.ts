import * as vscode from 'vscode';
import { onDidChangeSetting } from '../libraries/user-setting';
import { projectRoots, RIG_GLOB, rigFileAt, rigsIn } from './places';

const QUIET_MS = 200;

/** Keeps the problems of every rig in this window in the Problems view. */
export class RigDiagnostics implements vscode.Disposable {
  readonly #collection = vscode.languages.createDiagnosticCollection('quipu-rig');
  readonly #listeners: vscode.Disposable;
  #timer: NodeJS.Timeout | undefined;
  #isDisposed = false;

  constructor() {
    const { workspace } = vscode;
    const touch = (uri: vscode.Uri): void => rigFileAt(uri) && this.#schedule();
    // A folder that is moved or deleted is reported alone, without its files.
    const watchers = [RIG_GLOB, `${RIG_GLOB}/**`].map((glob) =>
      workspace.createFileSystemWatcher(glob),
    );
    this.#listeners = vscode.Disposable.from(
      ...watchers.flatMap((watcher) => [
        watcher,
        watcher.onDidCreate(touch),
        watcher.onDidChange(touch),
        watcher.onDidDelete(touch),
      ]),
      workspace.onDidOpenTextDocument(({ uri }) => touch(uri)),
      workspace.onDidChangeTextDocument(({ document }) => touch(document.uri)),
      workspace.onDidCloseTextDocument(({ uri }) => touch(uri)),
      workspace.onDidChangeWorkspaceFolders(() => this.#schedule()),
      onDidChangeSetting('quipu.agentServers', () => this.#schedule()),
    );
    this.#schedule();
  }

  dispose(): void {
    this.#isDisposed = true;
    clearTimeout(this.#timer);
    this.#listeners.dispose();
    this.#collection.dispose();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#refresh(), QUIET_MS);
  }

  /** All at once, since mending one file can mend another. */
  async #refresh(): Promise<void> {
    const rigs = projectRoots().flatMap(rigsIn);
    const found = rigs.length > 0 ? (await import('./check')).diagnose(rigs) : [];
    if (!this.#isDisposed) {
      this.#collection.clear();
      this.#collection.set(found);
    }
  }
}
