import { holdsErased } from '../../ledger/files/lingering';
import type { FileRecord } from '../../ledger/files/parts';
import { firstMisfit } from '../../ledger/files/stray-bytes';
import type { Version } from '../../ledger/files/version';
import type { TrackedFile } from './tracked-file';

/** What the owner should hear of a record that a file has just got. `before` is its earlier merge. */
export function warningsAbout(
  { path, history }: TrackedFile,
  record: FileRecord,
  before: Version,
): string[] {
  const { content } = history.current;
  const edit = record.verb === 'workspace.edit' ? record.patch : undefined;
  const warnings: string[] = [];
  if (holdsErased(history, content) && !holdsErased(history, before.content)) {
    warnings.push(
      `${path} holds text that you erased, and is being worked on, so the ledger has that ` +
        'text again. Take it out of the file, then erase it once more.',
    );
  }
  const misfit = edit?.call ? firstMisfit(before.content.lines, content.lines) : undefined;
  if (misfit !== undefined) {
    warnings.push(
      `${path} now has two encodings: an agent has written line ${misfit + 1} in UTF-8, which ` +
        'the rest is not. Change that line, or convert the file to UTF-8.',
    );
  }
  if (edit?.overwrites) {
    warnings.push(
      `An agent has written ${path} without reading its latest change, and the file is too large ` +
        'to merge. That change may be gone: check the file.',
    );
  }
  if (edit?.isUnkept && history.lineage.records.filter(isUnkeptEdit).length === 1) {
    warnings.push(
      `The versions of ${path} take all the space that quipu.fileVersionsMegabytes allows. Its ` +
        'changes are still noted, but cannot be undone. Raise that setting, or have git ignore the file.',
    );
  }
  return warnings;
}

function isUnkeptEdit({ verb, patch }: FileRecord): boolean {
  return verb === 'workspace.edit' && patch.isUnkept === true;
}
