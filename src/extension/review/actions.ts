import * as vscode from 'vscode';
import { counted } from '../../common/counted';
import type { Direction } from '../../ledger/files/reversal';
import type { Part } from '../../room/review/commands';
import type { Preview } from '../../room/review/views';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import { showError } from '../show-error';
import { describeDelays, describeStops } from './outcomes';
import type { Previews } from './previews';
import type { Review } from './review';
import { describeExtent } from './wording';

const WORDS = {
  undo: { verb: 'Undo', past: 'Undid', opposite: 'redo', none: 'What you have kept stays.' },
  redo: { verb: 'Redo', past: 'Redid', opposite: 'undo', none: 'None of it is undone.' },
} as const;

export async function keep(review: Review, parts: Part[] | undefined): Promise<void> {
  const client = await review.room.open();
  await client.run({ type: 'keepChanges', subject: review.subject, parts });
  await review.refresh();
}

/** Previews an undo or a redo, makes it if the user agrees, and offers to take it back. */
export async function reverse(
  previews: Previews,
  review: Review,
  direction: Direction,
  parts: Part[] | undefined,
): Promise<void> {
  const { verb, past, opposite } = WORDS[direction];
  const client = await review.room.open();
  const request = { subject: review.subject, direction, parts };
  const preview = await client.run({ type: 'previewReversal', ...request });
  const extent = `${describeExtent(preview.files)} by ${review.list.author}`;
  const isAgreed =
    (await passStops(direction, preview)) &&
    (await previews.ask(verb, `${verb} ${extent}?`, preview.files));
  if (!isAgreed) {
    return;
  }
  const done = await client.run({ type: 'reverseChanges', ...request, token: preview.token });
  const message = inertText([`${past} ${extent}.`, ...describeDelays(done.delays)].join(' '));
  vscode.window
    .showInformationMessage(message, WORDS[opposite].verb)
    .then((choice) => choice && reverse(previews, review, opposite, done.parts))
    .then(undefined, showError);
}

/** Says what has to stay as it is. Answers whether there is anything to go on with. */
async function passStops(direction: Direction, { files, stops }: Preview): Promise<boolean> {
  const { verb, none } = WORDS[direction];
  if (stops.length === 0) {
    if (files.length === 0) {
      void vscode.window.showInformationMessage(`There is nothing to ${direction}. ${none}`);
    }
    return files.length > 0;
  }
  const headline = `${counted(stops.length, 'change')} cannot be ${direction}ne.`;
  if (files.length > 0) {
    return confirm(headline, `${verb} the Rest...`, ...describeStops(stops));
  }
  const detail = describeStops(stops).map(inertText).join('\n\n');
  await vscode.window.showWarningMessage(headline, { modal: true, detail });
  return false;
}
