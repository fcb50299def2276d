import * as vscode from 'vscode';
import { positionOf } from '../../ledger/folds/order';
import { SingleTab } from '../panel/single-tab';
import { register } from '../register-command';
import { Errand } from './errand';
import type { TimelineParts } from './requests';

const SHOW = 'quipu.showTimeline';

/** What the context menu of a conversation's row passes. */
interface RowContext {
  room: string;
  hash: string;
}

export function registerTimeline(parts: TimelineParts): vscode.Disposable {
  const errand = new Errand();

  async function showRow(row: RowContext | undefined): Promise<void> {
    const room = row && parts.rooms.get(row.room);
    if (!room) {
      throw new Error('Right-click a row of a conversation for this.');
    }
    const client = await room.open();
    const answer = await client.run({ type: 'whyRecord', hash: row.hash });
    // A message has its place among the rows from the prompt that took it off the queue.
    const isPrompt = answer.record.verb === 'turn.prompted' && answer.record.isBookkeeping;
    const message = answer.chain.slice(0, 1).find(({ kind }) => isPrompt && kind === 'message');
    const record = message ?? answer.record;
    errand.give({ room: room.id, record: positionOf(record), isBookkeeping: record.isBookkeeping });
    await vscode.commands.executeCommand(SHOW);
  }

  return vscode.Disposable.from(
    new SingleTab(parts.extension.extensionUri, {
      viewType: 'quipu.timeline',
      command: SHOW,
      title: 'Timeline',
      bundle: 'timeline-page',
      async present(panel) {
        const { TimelinePresenter } = await import('./presenter');
        return new TimelinePresenter(panel, parts, errand);
      },
    }),
    register('quipu.showInTimeline', showRow),
  );
}
