import * as vscode from 'vscode';
import { deferred, type Deferred } from '../../common/deferred';
import { messageOf } from '../../common/errors';
import { inertText } from '../notification-text';
import type { Located } from '../rooms/conversations';

/**
 * Asks for a name for the point after a turn, by default the last. The box stays open until the room
 * has taken the name, so that one which is refused can be mended.
 */
export async function setCheckpoint({ room, address }: Located, turn?: string): Promise<void> {
  const client = await room.open();
  const closed: Deferred<void> = deferred();
  const box = vscode.window.createInputBox();
  box.title = 'Set Checkpoint';
  box.placeholder = 'Name';
  box.prompt = 'You can return the conversation and its files to this point.';
  box.ignoreFocusOut = true;

  async function accept(): Promise<void> {
    box.busy = true;
    try {
      await client.run({ type: 'checkpoint', scope: address.scope, name: box.value, turn });
      box.hide();
    } catch (error) {
      box.validationMessage = inertText(messageOf(error));
      box.busy = false;
    }
  }

  box.onDidAccept(() => box.busy || accept());
  box.onDidChangeValue(() => (box.validationMessage = undefined));
  box.onDidHide(closed.resolve);
  box.show();
  await closed.promise;
  box.dispose();
}
