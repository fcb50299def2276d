import * as vscode from 'vscode';
import { setContext } from '../context-keys';
import type { Desk } from './desk';
import { diffIn } from './diffs';
import { actionsOnAll } from './wording';

/** Keeps the context key by which the editor's title offers just what applies to its file. */
export function followActiveDiff(desk: Desk): vscode.Disposable {
  const { tabGroups } = vscode.window;

  function update(): void {
    const { review } = desk;
    const diff = diffIn(tabGroups.activeTabGroup.activeTab, review);
    const traits = diff ? ['diff', ...actionsOnAll(review?.changesOf(diff.path)?.blocks)] : [];
    setContext('quipu.inReview', traits.join(' '));
  }

  return vscode.Disposable.from(
    desk.onDidChange(update),
    tabGroups.onDidChangeTabs(update),
    tabGroups.onDidChangeTabGroups(update),
  );
}
