import { nameGuest } from '../../ledger/folds/guest-words';
import { compare, type Position } from '../../ledger/folds/order';
import { textOf } from '../../ledger/folds/row-text';
import type {
  DraftRow,
  NoticeRow,
  PlanRow,
  QuestionRow,
  Row,
  ShellRow,
} from '../../ledger/folds/rows';
import { hasReachedAgent } from '../../ledger/folds/turn-rows';
import type { InheritedRow } from '../../ledger/inherited';
import { firstLiveMessage, liveRows } from '../../ledger/live-rows';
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

/** The live part of a conversation. Nothing is read until it is asked for. */
export interface Story {
  newestFirst: AsyncIterable<Heirloom>;
  firstMessage: () => Promise<InheritedRow | undefined>;
}

/** The live story of a conversation, oldest first, for another to go on from. */
export async function heirloomsOf(parts: RoomParts, scope: string): Promise<Heirloom[]> {
  const heirlooms: Heirloom[] = [];
  await parts.ledger.flush();
  for await (const heirloom of liveStory(parts, scope).newestFirst) {
    heirlooms.push(heirloom);
  }
  return heirlooms.reverse();
}

/** `before` is a prompt that the story goes with. That brings the results which are due itself. */
export function liveStory(parts: RoomParts, scope: string, before?: Position): Story {
  const { store } = parts.ledger;
  const folder = folderOf(parts, scope);
  async function* newestFirst(): AsyncGenerator<Heirloom> {
    for await (const each of liveRows(store, scope, before)) {
      const isDue = each.kind === 'shell' && each.delivery === 'pending';
      const row = before && isDue ? undefined : bequeath(each, folder);
      if (row) {
        yield { row, source: each.position.hash };
      }
    }
  }
  async function firstMessage(): Promise<InheritedRow | undefined> {
    const row = await firstLiveMessage(store, scope);
    return row && (!before || compare(row.position, before) < 0)
      ? bequeath(row, folder)
      : undefined;
  }
  return { newestFirst: newestFirst(), firstMessage };
}

export function noticeOf(text: string): Heirloom {
  return { row: { kind: 'notice', text } };
}

/** Nothing that is passed on may look as if it still ran, or could be answered. */
function bequeath(row: Row, folder: string): InheritedRow | undefined {
  switch (row.kind) {
    case 'message': {
      const { kind, text, speaker, attachments } = row;
      const from = speaker ? nameGuest(speaker) : row.from;
      return hasReachedAgent(row) ? { kind, text, from, attachments } : undefined;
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
      return row.outcome === 'replied' || row.isUnsent
        ? undefined
        : { kind: 'notice', text: ENDINGS[row.outcome], told: { turn: row.outcome } };
    case 'rewind':
      return undefined;
  }
}

/** What the agent knew, or was about to, of a row that is passed on as a notice. */
function toldOf(row: PlanRow | QuestionRow | ShellRow | DraftRow): NoticeRow['told'] {
  switch (row.kind) {
    case 'plan':
      return { plan: row.steps.map(({ status, text }) => `${status}: ${text}`).join('\n') };
    case 'question':
      return { question: row.message, answer: JSON.stringify(row.values ?? null) };
    case 'shell':
      return row.delivery !== 'discarded' && row.end?.outcome === 'exited'
        ? { userRan: row.command, output: row.output }
        : undefined;
    case 'draft':
      // One that the agent is yet to be told comes with the prompt.
      return row.isDelivered
        ? { yourEdit: `${row.path}:${row.line}`, outcome: row.outcome }
        : undefined;
  }
}
