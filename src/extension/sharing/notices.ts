import * as vscode from 'vscode';
import type { Disposable } from '../../common/emitter';
import type { MembersView, Newcomer } from '../../room/members/views';
import { isCaughtUp } from '../../room/sharing/caught-up';
import { inertText } from '../notification-text';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { perform } from './folder-sharing';
import type { Warnings } from './warnings';
import { founderName } from './wording';

type Standing = MembersView['me']['standing'];

/** Tells of newcomers, of this home's admission or removal, and of warnings. Never of an outage. */
export function notifyOfSharing(
  rooms: Rooms,
  warnings: Warnings,
  memory: vscode.Memento,
): Disposable {
  const standings = new WeakMap<FolderRoom, Standing>();
  const warned = new WeakSet<FolderRoom>();

  function followNewcomers(room: FolderRoom, members: MembersView): void {
    const key = `quipu.sharing.newcomers:${room.id}`;
    const told = memory.get<string[]>(key, []);
    const fresh = members.waiting.filter(({ home }) => !told.includes(home));
    if (members.me.standing === 'founder' && fresh.length > 0) {
      const waiting = members.waiting.map(({ home }) => home);
      void memory.update(key, waiting);
      tellOfNewcomers(room, members, fresh).catch(showError);
    }
  }

  function followStanding(room: FolderRoom, members: MembersView): void {
    const { standing } = members.me;
    if ((standings.get(room) ?? standing) !== standing) {
      tellOfStanding(members);
    }
    standings.set(room, standing);
  }

  /** Once until all are dismissed, however many more a forger adds. */
  function followWarnings(room: FolderRoom, members: MembersView): void {
    if (warnings.count(room) === 0) {
      warned.delete(room);
    } else if (!warned.has(room)) {
      warned.add(room);
      warn(room, members).catch(showError);
    }
  }

  function follow(): void {
    for (const room of rooms.all) {
      const { members, sharing } = room.view ?? {};
      if (!members) {
        standings.delete(room);
      } else if (isCaughtUp(sharing)) {
        // Halfway through a catch-up, an admission that explains a stranger may be yet to come.
        followNewcomers(room, members);
        followStanding(room, members);
        followWarnings(room, members);
      }
    }
  }

  return vscode.Disposable.from(rooms.onDidChange(follow), warnings.onDidDismiss(follow));
}

async function tellOfNewcomers(
  room: FolderRoom,
  members: MembersView,
  newcomers: Newcomer[],
): Promise<void> {
  const peer = newcomers.length === 1 ? newcomers[0] : undefined;
  const who = peer ? `Someone called "${peer.name}" asks` : `${newcomers.length} newcomers ask`;
  const text = inertText(`${who} to join "${members.room}".`);
  const answer = await vscode.window.showInformationMessage(text, 'Admit...', 'Show Members');
  if (answer) {
    await perform(answer === 'Admit...' ? 'admitMember' : 'showMembers', { room, peer });
  }
}

function tellOfStanding(members: MembersView): void {
  const founder = founderName(members);
  if (members.me.standing === 'member') {
    const text = `${founder} has admitted you to "${members.room}".`;
    void vscode.window.showInformationMessage(inertText(text));
  } else if (members.me.standing === 'removed') {
    const text =
      `${founder} has removed you from "${members.room}". Your records still go to its ` +
      'database until you stop sharing.';
    void vscode.window.showWarningMessage(inertText(text));
  }
}

async function warn(room: FolderRoom, members: MembersView): Promise<void> {
  const text = `Some records of the shared room "${members.room}" failed their checks. They have changed nothing here.`;
  const answer = await vscode.window.showWarningMessage(inertText(text), 'Show Report', 'Dismiss');
  if (answer) {
    await perform(answer === 'Dismiss' ? 'dismissSharingWarnings' : 'showSharingReport', { room });
  }
}
