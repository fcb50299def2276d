import { textOf } from '../../ledger/folds/row-text';
import type { Row } from '../../ledger/folds/rows';
import type { InheritedRow } from '../../ledger/inherited';
import { newestFirst } from '../../ledger/pages';
import type { Hash } from '../../ledger/record';
import type { RoomParts } from '../parts';
import { folderOf } from './lookup';

/** A row to take along, and the record that it comes from if that is in the same room. */
export interface Heirloom {
  row: InheritedRow;
  source?: Hash;
}

/** The story of a conversation, oldest first, for a fork or a move to go on from. */
export async function heirloomsOf(parts: RoomParts, scope: string): Promise<Heirloom[]> {
  const folder = folderOf(parts, scope);
  const heirlooms: Heirloom[] = [];
  await parts.ledger.flush();
  for await (const each of newestFirst(parts.ledger.store, scope)) {
    const row = bequeath(each, folder);
    if (row) {
      heirlooms.push({ row, source: each.position.hash });
    }
  }
  return heirlooms.reverse();
}

/** Nothing that is passed on may look as if it still ran, or could be answered. */
function bequeath(row: Row, folder: string): InheritedRow | undefined {
  switch (row.kind) {
    case 'message': {
      const { kind, text, from, isDropped, isQueued } = row;
      // An image is a record of its own, which another room does not have.
      const attachments = row.attachments.filter((attachment) => attachment.kind !== 'image');
      return isDropped || isQueued ? undefined : { kind, text, from, attachments };
    }
    case 'reply':
    case 'thought':
    case 'quote':
    case 'notice':
      return { kind: row.kind, text: row.text };
    case 'tool': {
      const { kind, call, status, output, diffs } = row;
      const isOpen = status === 'running' || status === 'waiting';
      return { kind, call, status: isOpen ? 'abandoned' : status, output, diffs };
    }
    case 'plan':
    case 'question':
    case 'shell':
    case 'draft':
      return { kind: 'notice', text: textOf(row, folder) };
    case 'rewind':
    case 'ending':
      return undefined;
  }
}
