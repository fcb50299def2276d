// What the user is asked between wishing for a rewind and getting it.
import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import type { CommandOf } from '../../room/commands';
import type { RewindPreview } from '../../room/frontier/views';
import type { Wish } from '../../webview/protocol/rewind';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import { pickText } from '../pick-text';
import { describeStops } from '../review/outcomes';
import type { Previews } from '../review/previews';
import { describeExtent } from '../review/wording';
import { describeMemory, wordsFor } from './wording';

export type Extent = CommandOf<'rewind'>['what'];

/** A wish, and what would come of it. */
export interface Proposal {
  wish: Wish;
  /** The name of the conversation's agent. */
  agent: string;
  preview: RewindPreview;
}

const KEPT = 'What is rewound stays in the conversation, and can be brought back.';
const FILES_STAY = 'The files stay as they are.';

/** For when both the conversation and files would change. */
export async function chooseExtent({
  wish,
  agent,
  preview,
}: Proposal): Promise<Extent | undefined> {
  const memory = describeMemory(agent, preview);
  const files = `Shows ${describeExtent(preview.files)} first.`;
  const choices: [Extent, string, string][] = [
    ['both', 'Conversation and Files', `${memory} ${files}`],
    ['conversation', 'Conversation Only', `${memory} ${FILES_STAY}`],
    ['files', 'Files Only', `${agent} forgets nothing. ${files}`],
  ];
  const items = choices
    .filter(([extent]) => extent !== 'files' || !isResend(wish))
    .map(([extent, label, detail]) => ({ label, detail: pickText(detail), extent }));
  const title = inertText(wordsFor(wish).deed);
  // The page that asked may take the focus back, which must not count as an answer.
  const options = { title, placeHolder: 'What should go back?', ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(items, options))?.extent;
}

/** Says what has to stay as it is, then shows the diffs. */
export async function confirmFiles(proposal: Proposal, previews: Previews): Promise<boolean> {
  const { wish, agent, preview } = proposal;
  const { files, stops } = preview;
  const { verb, deed } = wordsFor(wish);
  const isPassed =
    stops.length === 0 ||
    (await confirm(headlineOfStops(preview), 'Preview the Rest...', ...describeStops(stops)));
  const question = `${deed}, with ${describeExtent(files)}? ${describeMemory(agent, preview)}`;
  return isPassed && previews.ask(verb, question, files);
}

/** For when no file changes. It asks only if there is more to it than the user has just said. */
export async function confirmConversation({ wish, agent, preview }: Proposal): Promise<boolean> {
  const expectedTurns = isResend(wish) ? 1 : 0;
  const isPlain = preview.stops.length === 0 && preview.forgottenTurns <= expectedTurns;
  if (isPlain && wish.kind !== 'before') {
    return true;
  }
  const { verb, deed } = wordsFor(wish);
  const memory = `${describeMemory(agent, preview)} No file changes.`;
  return confirm(`${deed}?`, verb, memory, ...stopsIn(preview), KEPT);
}

export async function sayNothingChanges(preview: RewindPreview): Promise<void> {
  if (preview.stops.length === 0) {
    void vscode.window.showInformationMessage('Everything already stands as it did there.');
  } else {
    const detail = describeStops(preview.stops).map(inertText).join('\n\n');
    await vscode.window.showWarningMessage(headlineOfStops(preview), { modal: true, detail });
  }
}

function isResend({ kind }: Wish): boolean {
  return kind === 'retry' || kind === 'edit';
}

function stopsIn(preview: RewindPreview): string[] {
  const { stops } = preview;
  return stops.length > 0 ? [headlineOfStops(preview), ...describeStops(stops)] : [];
}

function headlineOfStops({ stops }: RewindPreview): string {
  return `${counted(stops.length, 'change')} cannot go back.`;
}
