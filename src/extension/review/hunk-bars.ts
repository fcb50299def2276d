import * as vscode from 'vscode';
import { diffLines } from '../../ledger/files/line-diff';
import type { BlockView, FileChanges } from '../../room/review/views';
import { visibleText } from '../../webview/shared/visible-text';
import type { Desk } from './desk';
import { diffIn } from './diffs';
import type { Target } from './target';
import { actionsOn, describeBlock } from './wording';

interface Bar {
  thread: vscode.CommentThread;
  target: Target;
}

/**
 * A bar with buttons under each block, in the diffs that are in sight. Each is a comment thread
 * without comments, because a diff editor shows no CodeLens unless the user has turned that on.
 */
export class HunkBars implements vscode.Disposable {
  readonly #registrations: vscode.Disposable;
  #controller: vscode.CommentController | undefined;
  #bars = new Map<string, Bar>();

  constructor(private readonly desk: Desk) {
    const render = (): void => this.#render();
    this.#registrations = vscode.Disposable.from(
      desk.onDidChange(render),
      vscode.window.tabGroups.onDidChangeTabs(render),
      vscode.window.tabGroups.onDidChangeTabGroups(render),
      vscode.window.onDidChangeVisibleTextEditors(render),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if ([...this.#bars.values()].some(({ thread }) => isAt(document, thread.uri))) {
          render();
        }
      }),
    );
  }

  targetOf(thread: vscode.CommentThread): Target | undefined {
    return [...this.#bars.values()].find((bar) => bar.thread === thread)?.target;
  }

  /** The block that has the cursor, on the right of a diff. */
  targetAt({ document, selection }: vscode.TextEditor): Target | undefined {
    const start = selection.active.with({ character: 0 });
    return [...this.#bars.values()].find(
      ({ thread }) => isAt(document, thread.uri) && thread.range?.contains(start),
    )?.target;
  }

  dispose(): void {
    this.#registrations.dispose();
    this.#controller?.dispose();
  }

  #render(): void {
    const { review } = this.desk;
    const earlier = this.#bars;
    this.#bars = new Map();
    const { all } = vscode.window.tabGroups;
    for (const { modified, path } of all.flatMap(
      (group) => diffIn(group.activeTab, review) ?? [],
    )) {
      const document = vscode.workspace.textDocuments.find((each) => isAt(each, modified));
      const changes = review?.changesOf(path);
      if (review && document && changes) {
        this.#place(document, { review, path }, changes, earlier);
      }
    }
    [...earlier].filter(([key]) => !this.#bars.has(key)).forEach(([, bar]) => bar.thread.dispose());
  }

  #place(
    document: vscode.TextDocument,
    file: Target,
    changes: FileChanges,
    earlier: Map<string, Bar>,
  ): void {
    this.#controller ??= vscode.comments.createCommentController('quipu.review', 'Quipu');
    const rangeOf = rangesIn(document, changes);
    for (const block of changes.blocks) {
      const range = rangeOf(block);
      const label = visibleText(`${file.review.list.author} ${describeBlock(block)}`);
      const key = JSON.stringify([document.uri.toString(), block.hunks[0], label, range]);
      let thread = (this.#bars.get(key) ?? earlier.get(key))?.thread;
      if (!thread) {
        thread = this.#controller.createCommentThread(document.uri, range, []);
        thread.label = label;
        thread.canReply = false;
        thread.contextValue = actionsOn(block).join(' ');
        thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
      }
      this.#bars.set(key, { thread, target: { ...file, block } });
    }
  }
}

/** The document may have unsaved typing, or be about to reload, so its lines are not the room's. */
function rangesIn(
  document: vscode.TextDocument,
  { now }: FileChanges,
): (block: BlockView) => vscode.Range {
  const differences = diffLines(now.split(/\r?\n/), document.getText().split(/\r?\n/));
  const moved = (line: number): number => {
    const above = differences.findLast(({ from }) => from <= line);
    const shifted = above ? Math.max(above.newFrom, line + above.newTo - above.to) : line;
    return Math.min(shifted, document.lineCount - 1);
  };
  return ({ line, lineCount }) => {
    // A block without lines lies between two, and its bar goes under the first.
    const last = Math.max(0, line + lineCount - 2);
    return new vscode.Range(moved(Math.min(line - 1, last)), 0, moved(last), 0);
  };
}

function isAt(document: vscode.TextDocument, uri: vscode.Uri): boolean {
  return document.uri.toString() === uri.toString();
}
