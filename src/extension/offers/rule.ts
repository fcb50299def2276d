import * as vscode from 'vscode';
import type { CommandOf } from '../../room/commands';
import { inertText } from '../notification-text';
import type { FolderRoom } from '../rooms/folder-room';
import { VIEW_ID } from './tree';

/** Records the ruling, and says what it has done, since choosing a draft writes no file. */
export async function rule(
  room: FolderRoom,
  command: Omit<CommandOf<'ruleOnConflict'>, 'type'>,
): Promise<void> {
  const { path, choice } = command;
  const client = await room.open();
  const { delay } = await client.run({ type: 'ruleOnConflict', ...command });
  const sentences =
    'draft' in choice
      ? [
          `Draft ${choice.draft} stands in ${path}.`,
          'No file has changed: it is offered on each machine that lacks it.',
        ]
      : [
          `Your text stands in ${path}, and is offered to the other members.`,
          ...(delay === undefined ? [] : [`It is not written here yet. ${delay}`]),
        ];
  void vscode.window
    .showInformationMessage(inertText(sentences.join(' ')), 'Show Offers')
    .then((answer) => answer && vscode.commands.executeCommand(`${VIEW_ID}.focus`));
}
