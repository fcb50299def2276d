import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import type { Panels } from '../panel/panels';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { resolvingChoices } from './choices';
import { BURST_TEXT, conflictText, staleText } from './conflict-text';
import { conflictsIn, findConflict, type OpenConflict } from './open-conflict';
import { RESOLVE_COMMAND, showConflicts } from './show';

/** The conflicts of one call come a file at a time. */
const GATHER_MS = 400;
/** A notification has no room for the texts and buttons of more. */
const MOST_DRAFTS = 3;

/**
 * Tells of each conflict once. One gets its buttons, and any that come with it or while it is
 * unanswered share a second notification. Neither can be taken back, so a click may be stale.
 */
export class ConflictNotifier implements vscode.Disposable {
  readonly #listener: Disposable;
  #told = new Set<string>();
  #unanswered: OpenConflict | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly rooms: Rooms,
    private readonly panels: Panels,
    private readonly extension: vscode.ExtensionContext,
  ) {
    this.#listener = rooms.onDidChange(() => {
      this.#timer ??= setTimeout(() => this.#review(), GATHER_MS);
    });
  }

  dispose(): void {
    this.#listener.dispose();
    clearTimeout(this.#timer);
  }

  #review(): void {
    this.#timer = undefined;
    const all = conflictsIn(this.rooms);
    const [first, ...others] = all.filter(({ conflict }) => !this.#told.has(conflict.id));
    this.#told = new Set(all.map(({ conflict }) => conflict.id));
    if (first) {
      const isAlone = others.length === 0 && !this.#told.has(this.#unanswered?.conflict.id ?? '');
      (isAlone ? this.#notify(first) : notifyOfBurst()).catch(showError);
    }
  }

  async #notify(open: OpenConflict): Promise<void> {
    const { room, conflict } = open;
    const choices = [
      ...(conflict.drafts.length <= MOST_DRAFTS ? resolvingChoices(open, this.extension) : []),
      { label: 'Show', run: () => showConflicts(this.panels, [open]) },
    ];
    const text = conflictText(conflict, this.rooms.all.length > 1 ? room.folder.name : undefined);
    this.#unanswered = open;
    const answer = await vscode.window.showWarningMessage(
      text,
      ...choices.map(({ label }) => label),
    );
    if (this.#unanswered === open) {
      this.#unanswered = undefined;
    }
    const choice = choices.find(({ label }) => label === answer);
    if (choice && !findConflict(room, conflict.id)) {
      void vscode.window.showInformationMessage(staleText(conflict));
    } else {
      await choice?.run();
    }
  }
}

/** Agents that keep crossing each other are better off in checkouts of their own. */
async function notifyOfBurst(): Promise<void> {
  const commands = new Map([
    ['Resolve...', RESOLVE_COMMAND],
    ['Fork into a Worktree...', 'quipu.forkIntoWorktree'],
  ]);
  const choice = await vscode.window.showWarningMessage(BURST_TEXT, ...commands.keys());
  const command = choice && commands.get(choice);
  if (command) {
    await vscode.commands.executeCommand(command);
  }
}
