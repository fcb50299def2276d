import * as vscode from 'vscode';
import type { CommandOf } from '../../room/commands';
import type { Point } from '../../room/frontier/commands';
import type { RewindPreview } from '../../room/frontier/views';
import type { Wish } from '../../webview/protocol/rewind';
import { notePassed } from '../get-started/progress';
import { inertText } from '../notification-text';
import type { PanelServices } from '../panel/services';
import { describeDelays } from '../review/outcomes';
import type { Located } from '../rooms/conversations';
import { bringToRest } from './pause';
import {
  chooseExtent,
  confirmConversation,
  confirmFiles,
  sayNothingChanges,
  type Extent,
  type Proposal,
} from './questions';

type Move = Pick<CommandOf<'rewind'>, 'point' | 'resend'>;

/** The one way to every rewind: stop, preview, ask, rewind. Answers whether it was done. */
export async function goBack(
  located: Located,
  wish: Wish,
  { previews, drafts }: PanelServices,
): Promise<boolean> {
  if (!(await bringToRest(located))) {
    return false;
  }
  const { scope } = located.address;
  const client = await located.room.open();
  const { point, resend } = moveFor(wish);
  const previewOf = (what: Extent): Promise<RewindPreview> =>
    client.run({ type: 'previewRewind', scope, point, what });

  const widest = wish.kind === 'bringBack' && wish.isFilesOnly ? 'files' : 'both';
  let proposal: Proposal = { wish, agent: located.agent.name, preview: await previewOf(widest) };
  const { movesConversation, files } = proposal.preview;
  if (!movesConversation && files.length === 0) {
    await sayNothingChanges(proposal.preview);
    return false;
  }
  const what = movesConversation && files.length > 0 ? await chooseExtent(proposal) : widest;
  if (!what) {
    return false;
  }
  if (what !== widest) {
    proposal = { ...proposal, preview: await previewOf(what) };
  }
  // The choice of the conversation alone has said all that a confirmation would.
  const isAgreed =
    what === 'conversation' ||
    (await (files.length > 0 ? confirmFiles(proposal, previews) : confirmConversation(proposal)));
  if (!isAgreed) {
    return false;
  }

  const { token } = proposal.preview;
  const { delays } = await client.run({ type: 'rewind', scope, point, what, token, resend });
  notePassed('rewind');
  if (delays.length > 0) {
    void vscode.window.showWarningMessage(inertText(describeDelays(delays).join(' ')));
  }
  if (wish.kind === 'before' && wish.text && what !== 'files' && drafts.get(scope).text === '') {
    drafts.save(scope, { text: wish.text }, wish);
  }
  return true;
}

function moveFor(wish: Wish): Move {
  const before = (row: string): Point => ({ before: row });
  switch (wish.kind) {
    case 'before':
      return { point: before(wish.row) };
    case 'retry':
      return { point: before(wish.turn), resend: { place: 'panel' } };
    case 'edit':
      return { point: before(wish.turn), resend: { text: wish.text, place: 'panel' } };
    case 'checkpoint':
      return { point: { checkpoint: wish.name } };
    case 'bringBack':
      return { point: { bringBack: wish.rewind } };
  }
}
