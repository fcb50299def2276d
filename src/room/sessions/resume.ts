import { abridged } from '../../common/abridged';
import { counted } from '../../common/counted';
import type { InheritedRow } from '../../ledger/inherited';
import type { RoomParts } from '../parts';
import { openScope } from '../scopes';
import type { ReadSession } from './source';

/** The rows are for the owner to read, and share one write. The agent keeps all that it had. */
const MOST_ROWS = 2000;
const MOST_OUTPUT_LENGTH = 20_000;

/** Opens a conversation that shows the session's history and goes on in it. */
export function openImported(
  parts: RoomParts,
  agent: { id: string; name: string },
  sessionId: string,
  { title, rows }: ReadSession,
): Promise<string> {
  const skipped = rows.length - MOST_ROWS;
  const story: InheritedRow[] = [
    ...(skipped > 0 ? [notice(`Not shown: the first ${counted(skipped, 'row')}.`)] : []),
    ...rows.slice(-MOST_ROWS).map(trimmed),
    notice(
      `📥 Imported from ${agent.name}, session ${sessionId}. ` +
        (rows.length > 0
          ? 'What is above happened outside Quipu. Your rules apply from here on.'
          : 'It replayed no history.'),
    ),
  ];
  const heirlooms = story.map((row) => ({ row }));
  const origin = { kind: 'import', sessionId } as const;
  return openScope(parts, { agent: agent.id, origin, title, heirlooms });
}

function trimmed(row: InheritedRow): InheritedRow {
  return row.kind === 'tool' ? { ...row, output: abridged(row.output, MOST_OUTPUT_LENGTH) } : row;
}

function notice(text: string): InheritedRow {
  return { kind: 'notice', text };
}
