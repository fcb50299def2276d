import path from 'node:path';
import * as vscode from 'vscode';
import { deferred } from '../../common/deferred';
import type { PreviewedFile } from '../../room/review/views';
import { visibleText } from '../../webview/shared/visible-text';
import { setContext } from '../context-keys';
import { inertText } from '../notification-text';
import { allTabs } from '../panel/editor-tabs';
import { columnForReading } from '../reading/column';
import { readOnlyDocument } from '../reading/read-only';

type Sides = Pick<PreviewedFile, 'path' | 'file' | 'now' | 'after'>;

/** Shows what would become of some files, and asks without a dialog, so that they can be scrolled. */
export class Previews {
  #answer: ((isConfirmed: boolean) => void) | undefined;
  #closed: Promise<unknown> = Promise.resolve();

  constructor(private readonly extension: vscode.ExtensionContext) {}

  /** The button in the preview's title, for when its notification has faded. */
  confirm(): void {
    this.#answer?.(true);
  }

  /** Closing the preview declines, and so does opening another. */
  async ask(verb: string, question: string, files: Sides[]): Promise<boolean> {
    this.#answer?.(false);
    await this.#closed;
    const answer = this.#ask(verb, question, files);
    this.#closed = answer.catch(() => undefined);
    return answer;
  }

  async #ask(verb: string, question: string, files: Sides[]): Promise<boolean> {
    const { promise, resolve } = deferred<boolean>();
    this.#answer = resolve;
    const title = `${verb} Preview`;
    const isPreview = (tab?: vscode.Tab): boolean => tab?.label.startsWith(title) ?? false;
    const { tabGroups } = vscode.window;
    const follow = (): void =>
      setContext('quipu.inPreview', isPreview(tabGroups.activeTabGroup.activeTab));

    await this.#open(title, files);
    follow();
    const listeners = vscode.Disposable.from(
      tabGroups.onDidChangeTabGroups(follow),
      tabGroups.onDidChangeTabs(({ closed }) => {
        follow();
        if (closed.length > 0 && !allTabs().some(isPreview)) {
          resolve(false);
        }
      }),
    );
    void vscode.window
      .showWarningMessage(inertText(question), verb, 'Cancel')
      .then((choice) => choice && resolve(choice === verb));

    const isConfirmed = await promise;
    listeners.dispose();
    setContext('quipu.inPreview', false);
    await tabGroups.close(allTabs().filter(isPreview));
    return isConfirmed;
  }

  async #open(title: string, files: Sides[]): Promise<void> {
    const sides = files.map(({ path: name, file, now, after }) => {
      const uriOf = (text: string): vscode.Uri =>
        readOnlyDocument(visibleText(name), text, this.extension);
      return [vscode.Uri.file(file), uriOf(now), uriOf(after)] as const;
    });
    const [only] = sides.length === 1 ? sides : [];
    if (only) {
      const [{ fsPath }, now, after] = only;
      const label = `${title}: ${visibleText(path.basename(fsPath))}`;
      const options = { viewColumn: columnForReading(), preview: false };
      await vscode.commands.executeCommand('vscode.diff', now, after, label, options);
    } else {
      // It opens as a preview tab, and would take the place of the diff that is being reviewed.
      await vscode.commands.executeCommand('workbench.action.keepEditor');
      await vscode.commands.executeCommand('vscode.changes', title, sides);
    }
  }
}
