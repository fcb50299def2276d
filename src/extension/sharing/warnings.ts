import type * as vscode from 'vscode';
import { Emitter, type Disposable } from '../../common/emitter';
import type { Finding } from '../../ledger/members/report';
import type { FolderRoom } from '../rooms/folder-room';

/**
 * Counts a room's refused rows and suspicious findings. The room forgets the first kind when they
 * are dismissed. The second is computed from records that stay, so its dismissal is kept here.
 */
export class Warnings {
  readonly #dismissals = new Emitter<void>();

  constructor(private readonly memory: vscode.Memento) {}

  count(room: FolderRoom): number {
    const { reports = [], moreReports = 0 } = room.view?.sharing ?? {};
    const dismissed = this.memory.get<string[]>(keyOf(room), []);
    const fresh = suspicionsIn(room).filter((each) => !dismissed.includes(each));
    return reports.length + moreReports + fresh.length;
  }

  async dismiss(room: FolderRoom): Promise<void> {
    await this.memory.update(keyOf(room), suspicionsIn(room));
    await (await room.open()).run({ type: 'dismissReports' });
    this.#dismissals.emit();
  }

  onDidDismiss(listener: () => void): Disposable {
    return this.#dismissals.on(listener);
  }
}

function suspicionsIn({ view }: FolderRoom): string[] {
  return view?.unverified?.findings.filter(({ isSuspicious }) => isSuspicious).map(nameOf) ?? [];
}

/** With the count, so that a key which goes on is warned of again. */
function nameOf({ doubt, home, count }: Finding): string {
  return `${doubt} ${home} ${count}`;
}

function keyOf({ id }: FolderRoom): string {
  return `quipu.sharing.dismissed:${id}`;
}
