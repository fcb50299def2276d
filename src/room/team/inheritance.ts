import type { Position } from '../../ledger/folds/order';
import { textOf } from '../../ledger/folds/row-text';
import type {
  DraftRow,
  NoticeRow,
  PlanRow,
  QuestionRow,
  Row,
  ShellRow,
} from '../../ledger/folds/rows';
import type { InheritedRow } from '../../ledger/inherited';
import { newestFirst } from '../../ledger/pages';
import type { Hash } from '../../ledger/record';
import type { RoomParts } from '../parts';
import { folderOf } from './lookup';

const ENDINGS = {
  stopped: 'The turn was stopped.',
  failed: 'The turn failed.',
  interrupted: 'The turn was interrupted.',
};

/** A row to take along, and the record that it comes from if that is in the same room. */
export interface Heirloom {
  row: InheritedRow;
  source?: Hash;
}

/** The live story of a conversation, oldest first, for another to go on from. */
export async function heirloomsOf(parts: RoomParts, scope: string): Promise<Heirloom[]> {
  const heirlooms: Heirloom[] = [];
  await parts.ledger.flush();
  for await (const heirloom of liveStory(parts, scope)) {
    heirlooms.push(heirloom);
  }
  return heirlooms.reverse();
}

/** The same before a position, newest first and a page at a time. */
export async function* liveStory(
  parts: RoomParts,
  scope: string,
  before?: Position,
): AsyncGenerator<Heirloom> {
  const folder = folderOf(parts, scope);
  for await (const each of newestFirst(parts.ledger.store, scope, before)) {
    const row = each.isRewound ? undefined : bequeath(each, folder);
    if (row) {
      yield { row, source: each.position.hash };
    }
  }
}

export function noticeOf(text: string): Heirloom {
  return { row: { kind: 'notice', text } };
}

/** Nothing that is passed on may look as if it still ran, or could be answered. */
function bequeath(row: Row, folder: string): InheritedRow | undefined {
  switch (row.kind) {
    case 'message': {
      const { kind, text, from, attachments, isDropped, isQueued } = row;
      return isDropped || isQueued ? undefined : { kind, text, from, attachments };
    }
    case 'reply':
    case 'thought':
    case 'quote':
      return { kind: row.kind, text: row.text };
    case 'notice':
      return { kind: row.kind, text: row.text, told: row.told };
    case 'tool': {
      const { kind, call, status, output, diffs } = row;
      const isOpen = status === 'running' || status === 'waiting';
      return { kind, call, status: isOpen ? 'abandoned' : status, output, diffs };
    }
    case 'plan':
    case 'question':
    case 'shell':
    case 'draft':
      return { kind: 'notice', text: textOf(row, folder), told: toldOf(row) };
    case 'ending':
      return row.outcome === 'replied'
        ? undefined
        : { kind: 'notice', text: ENDINGS[row.outcome], told: { turn: row.outcome } };
    case 'rewind':
      return undefined;
  }
}

/** What the agent knew of a row that is passed on as a notice. */
function toldOf(row: PlanRow | QuestionRow | ShellRow | DraftRow): NoticeRow['told'] {
  switch (row.kind) {
    case 'plan':
      return { plan: row.steps.map(({ status, text }) => `${status}: ${text}`).join('\n') };
    case 'question':
      return { question: row.message, answer: JSON.stringify(row.values ?? null) };
    case 'shell':
      return row.delivery === 'sent' ? { userRan: row.command, output: row.output } : undefined;
    case 'draft':
      // One that the agent is yet to be told comes with the prompt.
      return row.isDelivered
        ? { yourEdit: `${row.path}:${row.line}`, outcome: row.outcome }
        : undefined;
  }
}
