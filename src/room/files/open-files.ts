import type { AgentSite } from '../../agents/contract';
import { holdsErased } from '../../ledger/files/lingering';
import { firstMisfit } from '../../ledger/files/stray-bytes';
import type { Ledger } from '../../ledger/ledger';
import type { Permissions } from '../permissions/permissions';
import type { RoomState } from '../room-state';
import { agentFolders } from '../team/lookup';
import { Checkouts } from './checkouts';
import { Files } from './files';
import { Inbox } from './inbox';
import { notesAbout } from './losers';
import { OpenConflicts } from './open-conflicts';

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
): FileParts {
  const folders = (): string[] => agentFolders(state, site.folder);
  const isDenied = (file: string): Promise<boolean> =>
    Promise.resolve(permissions.hides(file, folders));
  const checkouts = new Checkouts({ ...site, isDenied }, folders);
  const conflicts = new OpenConflicts(ledger, state, checkouts);
  const inbox = new Inbox(ledger, state, checkouts);
  // The notes are appended with the record that they are about, so that a crash cannot part them.
  const files: Files = new Files(ledger, checkouts, site.log, (tracked, record, before) => {
    if (tracked.history.current !== before) {
      const open = conflicts.update(tracked.path, tracked.history, record.hash);
      notesAbout(state, tracked, { record, before, conflicts: open }).forEach((letter) =>
        inbox.post(letter, record.hash),
      );
    }
    const { path, history } = tracked;
    if (holdsErased(history, history.current.content) && !holdsErased(history, before.content)) {
      files.report(
        `${path} holds text that you erased, and is being worked on, so the ledger has that ` +
          'text again. Take it out of the file, then erase it once more.',
      );
    }
    const isByAgent = record.verb === 'workspace.edit' && record.patch.call !== undefined;
    const misfit = isByAgent
      ? firstMisfit(before.content.lines, history.current.content.lines)
      : undefined;
    if (misfit !== undefined) {
      files.report(
        `${path} now has two encodings: an agent has written line ${misfit + 1} in UTF-8, which ` +
          'the rest is not. Change that line, or convert the file to UTF-8.',
      );
    }
  });
  return { files, conflicts, inbox };
}
