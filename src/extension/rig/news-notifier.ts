import * as vscode from 'vscode';
import type { RigNews } from '../../room/rig/views';
import type { Panels } from '../panel/panels';
import type { FolderRoom } from '../rooms/folder-room';
import type { Rooms } from '../rooms/rooms';
import { showError } from '../show-error';
import { isNoteworthy, noticesOf, type Notice } from './news-texts';
import { order } from './rigs';

const GATHER_MS = 1000;
/** News waits for the rest of the queue, which may fare the same, but no longer than this. */
const LONGEST_GATHER_MS = 30_000;

interface Burst {
  news: RigNews[];
  since: number;
  timer: NodeJS.Timeout;
}

/** Tells the owner what has gone wrong in a rig, in one notification for a burst of one kind. */
export function notifyOfRigNews(rooms: Rooms, panels: Panels): vscode.Disposable {
  const bursts = new Map<FolderRoom, Burst>();

  function gather(room: FolderRoom, news: RigNews): void {
    const burst = bursts.get(room) ?? {
      news: [],
      since: performance.now(),
      timer: setInterval(() => tellIfOver(room), GATHER_MS),
    };
    burst.news.push(news);
    bursts.set(room, burst);
  }

  function tellIfOver(room: FolderRoom): void {
    const burst = bursts.get(room);
    const isBusy = room.view?.rig?.active?.queue.some(({ isRunning }) => isRunning);
    if (burst && (!isBusy || performance.now() - burst.since >= LONGEST_GATHER_MS)) {
      clearInterval(burst.timer);
      bursts.delete(room);
      noticesOf(burst.news).forEach((notice) => void tell(room, notice).catch(showError));
    }
  }

  async function tell(room: FolderRoom, notice: Notice): Promise<void> {
    const { runs } = notice;
    const choice = await show(notice);
    const scope = runs.length === 1 ? runs[0]?.scope : undefined;
    if (choice === 'Retry') {
      for (const { id } of runs) {
        await order(room, { type: 'retryRun', id });
      }
    } else if (choice === 'Open' && scope !== undefined) {
      await panels.show({ room: room.id, scope });
    } else if (choice) {
      await vscode.commands.executeCommand('quipu.rig.focus');
    }
  }

  return vscode.Disposable.from(
    rooms.onNews(({ room, news }) => {
      if (news.type === 'rig' && isNoteworthy(news.news)) {
        gather(room, news.news);
      }
    }),
    { dispose: () => bursts.forEach(({ timer }) => clearInterval(timer)) },
  );
}

function show({ kind, text }: Notice): Thenable<string | undefined> {
  switch (kind) {
    case 'failed':
      return vscode.window.showErrorMessage(text, 'Retry', 'Open');
    case 'uncommitted':
      return vscode.window.showErrorMessage(text, 'Show Rig');
    case 'leftOut':
    case 'warning':
      return vscode.window.showWarningMessage(text, 'Show Rig');
  }
}
