// What the commands ask in place of a click on a row.
import * as vscode from 'vscode';
import { isTurn } from '../../ledger/artifacts';
import type { Position } from '../../ledger/folds/order';
import type { Row } from '../../ledger/folds/rows';
import { hasReachedAgent } from '../../ledger/folds/turn-rows';
import type { Wish } from '../../webview/protocol/rewind';
import { dotted } from '../dotted';
import { describeAge } from '../history/age';
import { pickText } from '../pick-text';
import type { Located } from '../rooms/conversations';
import { excerptOf } from './wording';

/** Each may stand for pages of calls. An earlier one is reached by its own button. */
const MOST_MESSAGES = 50;
const LONGEST_LABEL = 200;

export async function chooseMessage(located: Located): Promise<Wish | undefined> {
  const messages = await latestRows(located, MOST_MESSAGES, (row) => row.kind === 'message');
  if (messages.length === 0) {
    void vscode.window.showInformationMessage('This conversation has no message to rewind.');
    return undefined;
  }
  const items = messages.map(({ id, text, from, position }) => ({
    label: pickText(excerptOf(text, LONGEST_LABEL) || 'Attachments only'),
    description: pickText(dotted(from, describeAge(position.time))),
    wish: { kind: 'before', row: id, text: from === undefined ? text : undefined } satisfies Wish,
  }));
  const placeHolder = 'Rewind to before which message?';
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.wish;
}

export async function lastTurn(located: Located): Promise<Wish | undefined> {
  const [opening] = await latestRows(located, 1, (row): row is Row => isTurn(row.id));
  if (!opening) {
    void vscode.window.showInformationMessage('This conversation has no turn to retry.');
  }
  return opening && { kind: 'retry', turn: opening.id };
}

export async function chooseCheckpoint({ room, address }: Located): Promise<Wish | undefined> {
  const client = await room.open();
  const { checkpoints } = await client.run({ type: 'listCheckpoints', scope: address.scope });
  if (checkpoints.length === 0) {
    void vscode.window.showInformationMessage(
      'This conversation has no checkpoint. “Quipu: Set Checkpoint...” names one.',
    );
    return undefined;
  }
  const items = checkpoints.map(({ name, time, isRewound }) => ({
    label: pickText(name),
    description: describeAge(time) + (isRewound ? ' · in a rewound part' : ''),
    wish: { kind: 'checkpoint', name } satisfies Wish,
  }));
  const placeHolder = 'Return to which checkpoint?';
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.wish;
}

/** Newest first, and only those that the agent knows of. */
async function latestRows<Sought extends Row>(
  { room, address }: Located,
  count: number,
  isSought: (row: Row) => row is Sought,
): Promise<Sought[]> {
  const client = await room.open();
  const found: Sought[] = [];
  let before: Position | undefined;
  do {
    const page = await client.run({ type: 'earlierRows', scope: address.scope, before });
    found.push(...page.rows.filter(isLive).filter(isSought).reverse());
    before = page.hasEarlier ? page.rows[0]?.position : undefined;
  } while (before && found.length < count);
  return found.slice(0, count);
}

function isLive(row: Row): boolean {
  return !row.isRewound && (row.kind !== 'message' || hasReachedAgent(row));
}
