import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { sha256 } from '../../ledger/hash';
import type { OfferedFile } from '../../room/offers/views';
import { visibleText } from '../../webview/shared/visible-text';
import { allTabs } from '../panel/editor-tabs';
import { columnForReading } from '../reading/column';
import { readOnlyDocument } from '../reading/read-only';
import { selectionOf, type Plan, type Target } from './plan';

/**
 * Shows a file beside what taking would make of it. A diff never follows its offer: it keeps the
 * plan that it was opened with, so that its buttons act on what has been read.
 */
export class OfferDiffs {
  /** By the address of the right side. */
  readonly #plans = new Map<string, Plan>();

  constructor(private readonly extension: vscode.ExtensionContext) {}

  async open(plan: Plan, file: OfferedFile): Promise<void> {
    const name = visibleText(path.posix.basename(file.path));
    // Two plans can have the same texts.
    const fragment = sha256(JSON.stringify([keyOf(plan.target), plan.token]));
    const before = readOnlyDocument(name, file.before, this.extension);
    const after = readOnlyDocument(name, file.after, this.extension).with({ fragment });
    this.#plans.set(after.toString(), plan);
    const title = visibleText(`${name} (${captionOf(plan, file)})`);
    const options = { viewColumn: columnForReading() };
    await this.#publish();
    await vscode.commands.executeCommand('vscode.diff', before, after, title, options);
    await this.#close((other) => other.token !== plan.token && overlap(other.target, plan.target));
  }

  /** A button in the editor's title passes its document, and the palette nothing. */
  planIn(uri?: vscode.Uri): Plan {
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    const plan = uri ? this.#plans.get(uri.toString()) : activeTab && this.#planOf(activeTab);
    if (!plan) {
      throw new Error('Open a file from the Offers view first.');
    }
    return plan;
  }

  /** Undefined unless a diff of just this is open. */
  planFor(target: Target): Plan | undefined {
    return allTabs()
      .map((tab) => this.#planOf(tab))
      .find((plan) => plan && isDeepStrictEqual(keyOf(plan.target), keyOf(target)));
  }

  /** Closes the diffs of any of its files. */
  close(target: Target): Promise<void> {
    return this.#close((plan) => overlap(plan.target, target));
  }

  async #close(isDue: (plan: Plan) => boolean): Promise<void> {
    const tabs = allTabs().filter((tab) => {
      const plan = this.#planOf(tab);
      return plan && isDue(plan);
    });
    [...this.#plans].filter(([, plan]) => isDue(plan)).forEach(([uri]) => this.#plans.delete(uri));
    await Promise.all([this.#publish(), vscode.window.tabGroups.close(tabs, true)]);
  }

  #planOf({ input }: vscode.Tab): Plan | undefined {
    const isDiff = input instanceof vscode.TabInputTextDiff;
    return isDiff ? this.#plans.get(input.modified.toString()) : undefined;
  }

  /** As lists of documents, so that each editor group has the buttons of its own diff. */
  async #publish(): Promise<void> {
    const urisWhere = (replaces: boolean): string[] =>
      [...this.#plans]
        .filter(([, { target }]) => (target.replaces ?? false) === replaces)
        .map(([uri]) => uri);
    await Promise.all([
      vscode.commands.executeCommand('setContext', 'quipu.offerDiffs', urisWhere(false)),
      vscode.commands.executeCommand('setContext', 'quipu.replacingDiffs', urisWhere(true)),
    ]);
  }
}

function captionOf({ target, left }: Plan, { change }: OfferedFile): string {
  const whose = `${target.memberName}’s`;
  if (change === 'deleted') {
    return `${whose} offer to delete it`;
  }
  if (target.replaces) {
    return `${whose} lines in place of yours`;
  }
  return left.length > 0 ? `what fits of ${whose} offer` : `${whose} offer`;
}

function keyOf(target: Target): unknown {
  return [target.room.id, selectionOf(target)];
}

function overlap(one: Target, other: Target): boolean {
  return (
    one.room === other.room &&
    one.member === other.member &&
    one.paths.some((each) => other.paths.includes(each))
  );
}
