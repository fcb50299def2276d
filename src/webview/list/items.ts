// What the list is made of: a row each, except that a reply is one item for each of its pieces.
import { compare, type Position } from '../../ledger/folds/order';
import type { Approval, Row, TextRow, ToolRow } from '../../ledger/folds/rows';
import type { ConversationScreen } from '../protocol';
import { BEGINNING, reaches, type Transcript } from '../state/transcript';
import { Splitter, type Definition, type Piece } from './pieces';

/** Names an item, whether or not it is loaded. */
export interface Address {
  /** The row's. */
  id: string;
  position: Position;
  /** Which piece of a reply; 0 for any other row. */
  part: number;
}

export interface Item extends Address {
  key: string;
  /** Absent from the last item, which shows what the agent is doing. */
  row?: Row;
  reply?: { piece: Piece; definitions: Definition[] };
  /** Its height in pixels, until it has been measured. */
  estimate: number;
  /** It stays mounted out of sight, so that what was typed in it is kept. */
  isPinned: boolean;
  /** Nothing follows it but the owner's own commands, and notes about drafts. */
  isLatest?: boolean;
  /** It ends a turn in which the agent is known to have written nothing. */
  isWordless?: boolean;
  /** It says "Rewound" in words, as the start of a rewound part or of a turn in one. */
  isLabelled?: boolean;
}

const LINE_PX = 20;
const CHARACTERS_PER_LINE = 36;
const ROW_PX = 36;

const STATUS: Item = {
  key: 'status',
  id: 'status',
  position: { time: Number.MAX_SAFE_INTEGER, hash: '' },
  part: 0,
  estimate: ROW_PX,
  isPinned: true,
};

export function keyOf({ id, part }: Pick<Address, 'id' | 'part'>): string {
  return part === 0 ? id : `${id}#${part}`;
}

export function isHidden(row: Row): boolean {
  if (row.kind === 'draft' && row.isRewound && !row.isDelivered) {
    // A rewind leaves such a note for each edit that it turns. Nobody got it, and its row says as much.
    return row.outcome === 'undone' || row.outcome === 'stands';
  }
  return row.kind === 'message' && (row.isQueued || row.isDropped);
}

/** Makes the items of one conversation, and works again only on the rows that changed. */
export class Items {
  readonly #ofRow = new WeakMap<Row, Item[]>();
  readonly #splitters = new Map<string, Splitter>();

  of(
    transcript: Transcript,
    requests: Pick<ConversationScreen, 'approvals' | 'questions'>,
  ): Item[] {
    const items: Item[] = [];
    let lastReply = BEGINNING;
    for (const row of transcript.rows) {
      lastReply = row.kind === 'reply' ? row.position : lastReply;
      // A change to an old row brings that row alone, which would show a gap as if it were none.
      if (isHidden(row) || !reaches(transcript, row.position)) {
        continue;
      }
      const start = items.length;
      const opening = row.kind === 'ending' ? row.attribution?.opening.position : undefined;
      if (opening && reaches(transcript, opening) && compare(lastReply, opening) < 0) {
        items.push({ ...itemOf(row), isWordless: true });
      } else {
        items.push(...this.#itemsOf(row));
      }
      if (row.isRewound) {
        labelRewound(items, start);
      }
    }
    const index = items.findLastIndex(({ row }) => row?.kind !== 'shell' && row?.kind !== 'draft');
    const latest = items[index];
    if (latest) {
      items[index] = { ...latest, isLatest: true };
    }
    // An open request must be in reach even when its row is on an earlier page.
    if (transcript.earlierThan) {
      for (const row of [...requests.approvals.map(rowAsking), ...requests.questions]) {
        if (items.findLastIndex((item) => item.id === row.id) === -1) {
          items.push(itemOf(row));
        }
      }
    }
    items.push(STATUS);
    return items;
  }

  piecesOf({ id, text }: TextRow): Piece[] {
    const splitter = this.#splitters.get(id) ?? new Splitter();
    this.#splitters.set(id, splitter);
    return splitter.split(text);
  }

  #itemsOf(row: Row): Item[] {
    let items = this.#ofRow.get(row);
    if (!items) {
      items = row.kind === 'reply' ? itemsOfReply(row, this.piecesOf(row)) : [itemOf(row)];
      this.#ofRow.set(row, items);
    }
    return items;
  }
}

function labelRewound(items: Item[], index: number): void {
  const item = items[index];
  if (item && (item.row?.kind === 'message' || !items[index - 1]?.row?.isRewound)) {
    items[index] = { ...item, isLabelled: true };
  }
}

function itemOf(row: Row): Item {
  const { id, position } = row;
  return { key: id, id, position, part: 0, row, estimate: ROW_PX, isPinned: isOpenRequest(row) };
}

function itemsOfReply(row: TextRow, pieces: Piece[]): Item[] {
  const definitions = pieces.flatMap((piece) => piece.definitions);
  return pieces.map((piece, part) => ({
    key: keyOf({ id: row.id, part }),
    id: row.id,
    position: row.position,
    part,
    row,
    reply: { piece, definitions },
    estimate: ROW_PX + Math.floor(piece.text.length / CHARACTERS_PER_LINE) * LINE_PX,
    isPinned: false,
  }));
}

function isOpenRequest(row: Row): boolean {
  return (
    (row.kind === 'tool' && row.status === 'waiting') ||
    (row.kind === 'question' && row.status === 'open')
  );
}

function rowAsking(approval: Approval): ToolRow {
  const { id, call, rule, time } = approval;
  return {
    kind: 'tool',
    id,
    position: { time, hash: '' },
    call,
    status: 'waiting',
    rule,
    approval,
    output: '',
    diffs: call.kind === 'edit' ? call.diffs : [],
  };
}
