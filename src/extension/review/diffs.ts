import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { visibleText } from '../../webview/shared/visible-text';
import { allTabs } from '../panel/editor-tabs';
import { columnForReading } from '../reading/column';
import type { Desk } from './desk';
import type { Review, ReviewAddress } from './review';
import type { Target } from './target';

const SCHEME = 'quipu-review';

/** What a read-only document shows. It is the query of its URI. */
interface Side extends ReviewAddress {
  path: string;
  side: 'before' | 'now';
}

/** The tab of one file of a review. */
export interface DiffTab {
  tab: vscode.Tab;
  /** The document on the right. */
  modified: vscode.Uri;
  path: string;
}

/** Serves the read-only sides of a review's diffs. Those of an earlier review are closed. */
export function serveDiffs(desk: Desk): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri>();

  async function provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const side = sideAt(uri);
    const file = desk.review?.isAt(side) ? await desk.review.read(side.path) : undefined;
    return file?.[side.side] ?? '';
  }

  function follow(): void {
    const isCurrent = (uri: vscode.Uri): boolean => desk.review?.isAt(sideAt(uri)) ?? false;
    vscode.workspace.textDocuments
      .filter(({ uri }) => uri.scheme === SCHEME && isCurrent(uri))
      .forEach(({ uri }) => changes.fire(uri));
    const stale = allTabs().filter((tab) => {
      const original = inputOf(tab)?.original;
      // Closing a tab with unsaved typing would ask whether to discard it.
      return original && !isCurrent(original) && !tab.isDirty;
    });
    void vscode.window.tabGroups.close(stale, true);
  }

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent,
    }),
    desk.onDidChange(follow),
    changes,
  );
}

/** On the right is the real file, if it is there and is text. */
export async function openDiff({ review, path: name, block }: Target): Promise<void> {
  const changes = name === undefined ? undefined : await review.read(name);
  const listed = changes && review.listed(changes.path);
  if (!changes || !listed) {
    return;
  }
  const uriOf = (side: Side['side']): vscode.Uri => {
    const query = JSON.stringify({ ...review.address, path: listed.path, side } satisfies Side);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${path.basename(listed.file)}`, query });
  };
  const isReal = changes.isText && existsSync(listed.file);
  const line = ((block ?? changes.blocks[0])?.line ?? 1) - 1;
  await vscode.commands.executeCommand(
    'vscode.diff',
    uriOf('before'),
    isReal ? inWorkspace(review, listed.path, listed.file) : uriOf('now'),
    visibleText(`${path.basename(listed.file)} (${review.list.author}’s changes)`),
    { viewColumn: columnForReading(), selection: new vscode.Range(line, 0, line, 0) },
  );
}

/** Undefined unless the tab is a diff of this review. */
export function diffIn(tab: vscode.Tab | undefined, review?: Review): DiffTab | undefined {
  const input = tab && inputOf(tab);
  const side = input && sideAt(input.original);
  return side && review?.isAt(side)
    ? { tab, modified: input.modified, path: side.path }
    : undefined;
}

/** A folder that was opened through a link must not get a second document for the same file. */
function inWorkspace({ room }: Review, name: string, file: string): vscode.Uri {
  return name.startsWith('../') || path.isAbsolute(name)
    ? vscode.Uri.file(file)
    : vscode.Uri.joinPath(room.folder.uri, name);
}

function inputOf({ input }: vscode.Tab): vscode.TabInputTextDiff | undefined {
  const isOurs = input instanceof vscode.TabInputTextDiff && input.original.scheme === SCHEME;
  return isOurs ? input : undefined;
}

function sideAt({ query }: vscode.Uri): Side {
  return JSON.parse(query) as Side;
}
