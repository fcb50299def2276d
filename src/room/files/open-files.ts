import type { AgentSite } from '../../agents/contract';
import type { Ledger } from '../../ledger/ledger';
import type { Permissions } from '../permissions/permissions';
import type { RoomState } from '../room-state';
import type { SettingSources } from '../settings';
import { agentFolders } from '../team/lookup';
import { preference } from '../team/preferences';
import { Checkouts } from './checkouts';
import { Files } from './files';
import { Inbox } from './inbox';
import { notesAbout } from './losers';
import { OpenConflicts } from './open-conflicts';
import type { OnRecord } from './tracked-file';
import { warningsAbout } from './warnings';

export interface FileParts {
  files: Files;
  conflicts: OpenConflicts;
  inbox: Inbox;
}

/** Wires the parts that keep files. Nothing is watched or written until one is used. */
export function makeFileParts(
  ledger: Ledger,
  state: RoomState,
  permissions: Permissions,
  site: AgentSite,
  settings: SettingSources,
): FileParts {
  const folders = (): string[] => agentFolders(state, site.folder);
  const isDenied = (file: string): Promise<boolean> =>
    Promise.resolve(permissions.hides(file, folders));
  const checkouts = new Checkouts({ ...site, isDenied }, folders);
  const conflicts = new OpenConflicts(ledger, state, checkouts);
  const inbox = new Inbox(ledger, state, checkouts);
  // The notes are appended with the record that they are about, so that a crash cannot part them.
  const onRecord: OnRecord = (tracked, record, before) => {
    if (tracked.history.current !== before) {
      const open = conflicts.update(tracked.path, tracked.history, record.hash);
      notesAbout(state, tracked, { record, before, conflicts: open }).forEach((letter) =>
        inbox.post(letter, record.hash),
      );
    }
    warningsAbout(tracked, record, before).forEach((warning) => files.report(warning));
  };
  const allowance = (): number =>
    preference({ settings, log: site.log }, 'quipu.fileVersionsMegabytes') * 1_000_000;
  const files: Files = new Files(ledger, checkouts, site.log, onRecord, allowance);
  return { files, conflicts, inbox };
}
