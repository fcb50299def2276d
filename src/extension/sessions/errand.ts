import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { RoomClient } from '../../room/client';
import type { Outcome } from '../../room/sessions/commands';
import type { Obstacle } from '../../room/views';
import { newConversation } from '../new-conversation';
import { inertText } from '../notification-text';
import type { Panels } from '../panel/panels';
import type { Partner } from '../rooms/conversations';
import type { FolderRoom } from '../rooms/folder-room';
import { showError } from '../show-error';

/** The agent whose sessions the user is looking at. */
export interface Visit {
  room: FolderRoom;
  panels: Panels;
  partner: Partner;
  name: string;
}

const WAYS_OUT = {
  missing: 'Set Up...',
  signedOut: 'Sign In...',
  needsConsent: 'Review Command...',
};

/** Shows its progress. Undefined if the user cancelled it, or has been told what is in the way. */
export async function runErrand<Value>(
  visit: Visit,
  title: string,
  run: (client: RoomClient, errand: string) => Promise<Outcome<Value>>,
): Promise<Value | undefined> {
  const client = await visit.room.open();
  const errand = randomUUID();
  const location = vscode.ProgressLocation.Notification;
  const result = await vscode.window.withProgress(
    { location, title: inertText(title), cancellable: true },
    async (_progress, token): Promise<Outcome<Value>> => {
      token.onCancellationRequested(() =>
        client.run({ type: 'cancelErrand', errand }).catch(showError),
      );
      const outcome = await run(client, errand);
      return token.isCancellationRequested ? { outcome: 'cancelled' } : outcome;
    },
  );
  if (result.outcome === 'blocked') {
    explain(visit, result.obstacle).catch(showError);
  }
  return result.outcome === 'done' ? result.value : undefined;
}

/** A conversation's panel is where an agent is installed, signed in and consented to. */
async function explain({ room, panels, partner }: Visit, obstacle: Obstacle): Promise<void> {
  if (obstacle.kind === 'failed') {
    const lastWords = obstacle.stderr?.split('\n').at(-1) ?? '';
    return showError(`${obstacle.message} ${lastWords}`.trim());
  }
  const message = inertText(obstacle.message.replace(/\s+/g, ' '));
  if (await vscode.window.showWarningMessage(message, WAYS_OUT[obstacle.kind])) {
    await newConversation(room, panels, partner);
  }
}
