import { pathOfArtifact } from '../../ledger/files/patches';
import type { Row } from '../../ledger/folds/rows';
import type { Entry, Interaction } from '../../ledger/record';

/** The files that a record is about. `whole` is the call that it is a part of, if any. */
export function pathsOf(
  { target }: Entry,
  record: Interaction | undefined,
  whole: Row | undefined,
): string[] {
  const ofCall =
    whole?.kind === 'tool'
      ? [
          ...('paths' in whole.call ? whole.call.paths : []),
          ...(whole.changes?.files.map(({ path }) => path) ?? []),
        ]
      : [];
  const own = target.artifact.startsWith('file:') ? [pathOfArtifact(target.artifact)] : [];
  return [...own, ...ofCall, ...(record ? namedIn(record) : [])];
}

function namedIn(record: Interaction): string[] {
  switch (record.verb) {
    case 'workspace.edit':
      return [record.patch.movedFrom, record.patch.movedTo].filter((path) => path !== undefined);
    case 'workspace.changed':
      return record.patch.files.map(({ path }) => path);
    case 'workspace.read':
    case 'conflict.raised':
    case 'inbox.noted':
    case 'markdown.displayed':
      return [record.patch.path];
    case 'strand.queued':
    case 'strand.delayed':
    case 'run.ended':
      return [record.patch.file];
    case 'strand.skipped':
      return record.patch.files;
    case 'channel.message':
      return (record.patch.attachments ?? []).flatMap((each) =>
        'path' in each ? (each.path ?? []) : [],
      );
    case 'frontier.rewind': {
      const { undone = [], redone = [] } = record.patch.files ?? {};
      return [...undone, ...redone].map(({ path }) => path);
    }
    default:
      return [];
  }
}
