import { counted } from '../../common/counted';
import {
  pathOfArtifact,
  type ChangedFile,
  type EditPatch,
  type InboxNote,
} from '../../ledger/files/patches';
import type { Interaction } from '../../ledger/record';
import type { Patch, Verb } from '../../ledger/verbs';
import { oneLine } from '../../common/text';

type FileStoryVerb = Extract<
  Verb,
  `${'workspace' | 'merge' | 'conflict' | 'inbox' | 'blob'}.${string}`
>;

const OUTCOMES: Record<InboxNote['outcome'], string> = {
  overridden: 'was overridden',
  conflict: 'is in a conflict',
  declined: 'was not chosen',
  undone: 'was undone',
  stands: 'stands',
  unmerged: 'was written over a change that is too large to merge',
};

export function isAboutFiles(record: Interaction): record is Interaction<FileStoryVerb> {
  return /^(workspace|merge|conflict|inbox|blob)\./.test(record.verb);
}

/** Like `sentenceFor`. It never quotes a file, which the rules may have come to deny since. */
export function sentenceAboutFiles(record: Interaction<FileStoryVerb>, subject: string): string {
  const path = oneLine(pathOfArtifact(record.target.artifact));
  switch (record.verb) {
    case 'workspace.edit':
      return describeEdit(record.patch, path);
    case 'workspace.kept':
      return `keeps ${counted(record.patch.hunks.length, 'change')} to ${path}`;
    case 'workspace.undone':
      return `undoes ${counted(record.patch.hunks.length, 'change')} to ${path}`;
    case 'workspace.redone':
      return `brings back ${counted(record.patch.hunks.length, 'undone change')} to ${path}`;
    case 'workspace.written':
      return `has the merged ${path} on disk`;
    case 'workspace.read':
      return `has seen ${oneLine(record.patch.path)}`;
    case 'workspace.changed':
      return `finds that the call ${record.patch.files.map(describeChange).join(', ')}`;
    case 'workspace.switched':
      return describeSwitch(record.patch, record.caused_by.length > 0);
    case 'workspace.told':
      return 'tells the agent that its checkout was switched';
    case 'merge.resolve': {
      const choice = record.patch.keeps.length > 0 ? 'one of its drafts' : 'none of its drafts';
      return `resolves a conflict in ${path}, taking ${choice}`;
    }
    case 'conflict.raised':
      return `finds a conflict in ${oneLine(record.patch.path)}`;
    case 'conflict.closed':
      return 'finds that the conflict is over';
    case 'inbox.noted': {
      const { outcome, line } = record.patch;
      const place = `${oneLine(record.patch.path)}:${line}`;
      return `tells ${subject} that its edit at ${place} ${OUTCOMES[outcome]}`;
    }
    case 'inbox.delivered':
      return 'delivers the note';
    case 'blob.added':
      return 'keeps the bytes of a file';
  }
}

function describeEdit(patch: EditPatch, path: string): string {
  const deed = deedOf(patch, path);
  switch (patch.source) {
    case 'baseline':
      return `first sees ${path}`;
    case 'outside':
      return `notices an outside edit that ${deed}`;
    case 'typed':
    case 'saved':
      return `types in ${path}`;
    case 'resolution':
      return patch.taken ? `${deed}, as a member has offered` : `${deed} to resolve the conflict`;
    default:
      return patch.isUncertain ? `probably ${deed}; the author is uncertain` : deed;
  }
}

function deedOf({ hunks, isWhole, movedFrom, movedTo }: EditPatch, path: string): string {
  if (movedFrom !== undefined || movedTo !== undefined) {
    return `renames ${oneLine(movedFrom ?? path)} to ${oneLine(movedTo ?? path)}`;
  }
  const form = hunks[0]?.form;
  const added = hunks.flatMap(({ adds }) => adds).length;
  if (isWhole) {
    const size = form?.type === 'text' ? ` (${counted(added, 'line')})` : '';
    return form?.type === 'absent' ? `deletes ${path}` : `writes ${path}${size}`;
  }
  const runs = hunks.filter((hunk) => !hunk.form).flatMap(({ removes }) => removes);
  const removed = runs.reduce((sum, [, , length]) => sum + length, 0);
  return added + removed > 0
    ? `edits ${path} (+${added} -${removed})`
    : `changes the mode or encoding of ${path}`;
}

function describeChange({ change, path }: ChangedFile): string {
  return `${change} ${oneLine(path)}`;
}

function describeSwitch(patch: Patch<'workspace.switched'>, isByAgent: boolean): string {
  const { folder, from, to, fileCount } = patch;
  const way = from === to ? `${to} to another commit` : `from ${from} to ${to}`;
  const where = folder === '' ? '' : ` in ${folder}`;
  const deed = isByAgent ? 'switches' : 'notices that git switches';
  return oneLine(`${deed} ${way}${where} (${counted(fileCount, 'file')})`);
}
