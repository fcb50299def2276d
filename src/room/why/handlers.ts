import { describeContent } from '../../ledger/files/content';
import type { FileHistory } from '../../ledger/files/history';
import { idsOf } from '../../ledger/files/parts';
import type { CommandOf, Handlers, Result } from '../commands';
import type { RoomParts } from '../parts';
import { explainLine } from './explain-line';
import type { Sources } from './sources';

export function makeWhyHandlers(room: RoomParts): Pick<Handlers, 'whyLine' | 'readEdit'> {
  return {
    whyLine: (question) => explainLine(sourcesOf(room), question),
    async readEdit(command) {
      const file = await room.files.checkouts.trackedFile(command.path);
      return room.files.peek(file, ({ history }) => sidesOf(history, command));
    },
  };
}

export function sourcesOf({ ledger, files }: RoomParts): Sources {
  const { checkouts } = files;
  return {
    store: ledger.store,
    home: ledger.home,
    checkouts,
    owner: 'You',
    async historyOf(path) {
      const history = await files.peek(checkouts.fileOf(path), (tracked) => tracked.history);
      // It may be ahead of the store, from which the causes of its edits are read.
      await ledger.flush();
      return history;
    },
  };
}

function sidesOf(history: FileHistory, { path, edit }: CommandOf<'readEdit'>): Result<'readEdit'> {
  const record = history.lineage.get(edit);
  if (record?.verb !== 'workspace.edit') {
    const cause = history.erasure ? ' An erasure took its earlier history.' : '';
    throw new Error(`${path} has no edit ${edit}.${cause}`);
  }
  const unseen = [...history.lineage.since([edit]).flatMap(idsOf), ...(record.patch.missed ?? [])];
  const textWithout = (ids: string[]): string => {
    const { content } = history.without(ids);
    return content.form.type === 'absent' ? '' : describeContent(content);
  };
  return { before: textWithout([...unseen, ...idsOf(record)]), after: textWithout(unseen) };
}
