import * as vscode from 'vscode';
import type { Digest, SessionView } from '../../room/sessions/commands';
import { roomAt, type RoomOrigin } from '../agent-editor/origins';
import { choosePartner } from '../new-conversation';
import { inertText } from '../notification-text';
import type { Drafts } from '../panel/drafts';
import type { Panels } from '../panel/panels';
import { readOnlyDocument } from '../reading/read-only';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { runErrand, type Visit } from './errand';
import { pickSession, pickUse } from './picks';

export interface ImportServices {
  rooms: Rooms;
  panels: Panels;
  drafts: Drafts;
  extension: vscode.ExtensionContext;
}

/** Asks for an agent, one of its sessions, and what to do with that. */
export async function importSession(services: ImportServices, origin: RoomOrigin): Promise<void> {
  const visit = await chooseVisit(services, origin);
  if (!visit) {
    return;
  }
  const { room, partner, name } = visit;
  const list = await runErrand(visit, `Listing the sessions of ${name}`, (client, errand) =>
    client.run({ type: 'listSessions', ...partner, errand }),
  );
  if (list?.sessions.length === 0) {
    const message = `${name} has no sessions for ${list.folder}.`;
    void vscode.window.showInformationMessage(inertText(message));
    return;
  }
  const session = list && (await pickSession(name, list));
  const use = session && (await pickUse(name, session));
  if (session && use === 'context') {
    await addAsContext(services, visit, session);
  } else if (session?.scope !== undefined && use) {
    await services.panels.show({ room: room.id, scope: session.scope });
  } else if (session && use) {
    await resume(visit, session);
  }
}

async function chooseVisit(
  { rooms, panels }: ImportServices,
  origin: RoomOrigin,
): Promise<Visit | undefined> {
  const room = await roomAt(rooms, origin);
  await room?.open();
  const partner =
    room && (await choosePartner(room, { placeHolder: 'Whose sessions do you want to see?' }));
  if (!room || !partner) {
    return undefined;
  }
  return { room, panels, partner, name: partner.name };
}

async function resume(visit: Visit, { sessionId, title }: SessionView): Promise<void> {
  const { room, panels, partner } = visit;
  const resumed = await runErrand(visit, `Importing “${title}”`, (client, errand) =>
    client.run({ type: 'resumeSession', ...partner, sessionId, errand }),
  );
  if (resumed) {
    const { scope } = resumed;
    // The agent starts while the user reads; the panel shows how that goes.
    (await room.open()).run({ type: 'start', scope }).catch(showError);
    await panels.show({ room: room.id, scope });
  }
}

async function addAsContext(
  { drafts, extension }: ImportServices,
  visit: Visit,
  { sessionId, title }: SessionView,
): Promise<void> {
  const { room, panels, partner } = visit;
  const digest = await runErrand(visit, `Reading “${title}”`, (client, errand) =>
    client.run({ type: 'digestSession', ...partner, sessionId, errand }),
  );
  if (digest) {
    const address = await panels.conversationIn(room);
    drafts.attach(address.scope, [digest.attachment]);
    await panels.show(address);
    offerToShow(digest, extension).catch(showError);
  }
}

async function offerToShow(
  { attachment, leftOut }: Digest,
  extension: vscode.ExtensionContext,
): Promise<void> {
  const message = `A digest of the session goes with your next message. ${leftOut}`;
  if (await vscode.window.showInformationMessage(message, 'Show Digest')) {
    const digest = readOnlyDocument('Session digest.txt', attachment.text, extension);
    await vscode.window.showTextDocument(digest);
  }
}
