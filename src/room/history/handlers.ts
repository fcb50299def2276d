import { readPage } from '../../ledger/pages';
import { readImage } from '../attachments';
import type { TypeAmong } from '../command-type';
import type { Handlers } from '../commands';
import { withFlags } from '../knowledge/flagging';
import type { WholeRoom } from '../whole-room';
import type { historyCommandSchemas } from './commands';
import { readOutput } from './output';
import { search } from './search';

type HistoryCommand = TypeAmong<typeof historyCommandSchemas>;

export function makeHistoryHandlers(room: WholeRoom): Pick<Handlers, HistoryCommand> {
  return {
    async earlierRows({ scope, before, backTo }) {
      const page = await readPage(room.ledger.store, scope, before, backTo);
      return { ...page, rows: await withFlags(room, scope, page.rows) };
    },
    readImage({ image }) {
      return readImage(room.ledger.store, image);
    },
    async readOutput({ scope, call }) {
      return { output: await readOutput(room.ledger, scope, call) };
    },
    search(command) {
      return search(room, command);
    },
    async exportMarkdown({ scope }) {
      // Loaded on first use, for the sake of its Markdown parser.
      const { exportMarkdown } = await import('./export');
      return { markdown: await exportMarkdown(room, scope) };
    },
  };
}
