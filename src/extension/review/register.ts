import * as vscode from 'vscode';
import type { PanelServices } from '../panel/services';
import { register, registerForRows } from '../register-command';
import type { LocatedAgent } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';
import { keep, reverse } from './actions';
import { ChangesTree, VIEW_ID } from './changes-tree';
import { chooseReview } from './choose';
import { Desk } from './desk';
import { diffIn, openDiff, serveDiffs } from './diffs';
import { HunkBars } from './hunk-bars';
import type { ReviewAddress } from './review';
import { partsOf, type Target } from './target';
import { followActiveDiff } from './title-context';
import type { Action } from './wording';

/** With the file to open first. */
type Destination = ReviewAddress & { path?: string };
/** Or a row of the agent list, the focused row of the Changes view from its title, or nothing. */
type Origin = Destination | LocatedAgent | Target | undefined;

export function registerReview(rooms: Rooms, { previews, log }: PanelServices): vscode.Disposable {
  const desk = new Desk(rooms, log);
  const bars = new HunkBars(desk);

  async function destinationOf(origin: Origin): Promise<Destination | undefined> {
    if (!origin || 'review' in origin) {
      return chooseReview(rooms);
    }
    return 'agent' in origin
      ? { room: origin.room.id, subject: { agent: origin.agent.id } }
      : origin;
  }

  async function reviewChanges(origin: Origin): Promise<void> {
    const address = await destinationOf(origin);
    if (address) {
      const review = await desk.show(address);
      await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
      const first = review.listed(address.path ?? '') ?? review.list.files[0];
      await openDiff({ review, path: first?.path });
    }
  }

  function everything(): Target {
    if (!desk.review) {
      throw new Error('No changes are being reviewed. Run “Quipu: Review Changes...” first.');
    }
    return { review: desk.review };
  }

  function activeFile(): Target {
    const diff = diffIn(vscode.window.tabGroups.activeTabGroup.activeTab, desk.review);
    if (!diff) {
      throw new Error('Open a file from the Changes view first.');
    }
    return { ...everything(), path: diff.path };
  }

  /** A bar's button passes its thread, and the palette nothing. */
  function hunkAt(thread?: vscode.CommentThread): Target {
    const editor = vscode.window.activeTextEditor;
    const target = thread ? bars.targetOf(thread) : editor && bars.targetAt(editor);
    if (!target) {
      throw new Error('Put the cursor in one of the changes, on the right side of the diff.');
    }
    return target;
  }

  function commandsFor(action: Action): vscode.Disposable[] {
    const act = (target: Target): Promise<void> =>
      action === 'keep'
        ? keep(target.review, partsOf(target))
        : reverse(previews, target.review, action, partsOf(target));
    const id = `quipu.review.${action}`;
    return [
      registerForRows(id, act),
      register(`${id}Hunk`, (thread?: vscode.CommentThread) => act(hunkAt(thread))),
      register(`${id}File`, () => act(activeFile())),
      register(`${id}All`, () => act(everything())),
    ];
  }

  return vscode.Disposable.from(
    desk,
    bars,
    new ChangesTree(desk),
    serveDiffs(desk),
    followActiveDiff(desk),
    register('quipu.reviewChanges', reviewChanges),
    register('quipu.review.open', openDiff),
    register('quipu.review.confirm', () => previews.confirm()),
    register('quipu.review.close', () => desk.close()),
    ...(['keep', 'undo', 'redo'] as const).flatMap(commandsFor),
  );
}
