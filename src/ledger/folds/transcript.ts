import { abridged } from '../../common/abridged';
import type { Interaction } from '../record';
import { approvalOf } from './approval';
import { changesOf } from './changed-files';
import { foldAll, type Fold } from './fold';
import { asHistory, mayGoOn } from './imported-row';
import { noteFold, type OpenNote } from './inbox';
import { positionOf } from './order';
import { questionFold } from './question';
import { rewindFold } from './rewind-row';
import type { Approval, DraftRow, NoticeRow, PlanRow, Row, TextRow, ToolStatus } from './rows';
import { shellFold } from './shell';
import { toolFold, type ToolState } from './tool';
import { turnFold } from './turn';
import { endingRow, openingRow, SETTLED_MESSAGE } from './turn-rows';
import { watchFold } from './watch';
import { watchNotices } from './watch-rows';

/** A row carries this much of a tool's output. The ledger keeps all of it. */
export const OUTPUT_LIMIT = 20_000;

const TEXT_KINDS = {
  'turn.said': 'reply',
  'turn.thought': 'thought',
  'turn.quoted': 'quote',
} as const;

const PRIMINGS = {
  forgetting:
    'The agent no longer has this conversation, so it goes on in a new session primed from the ledger.',
  rewind: 'The agent goes on in a new session, primed from what is live.',
  'hand-over': 'The agent is primed from the ledger.',
};

/**
 * The rows that the records of one artifact make. No row depends on another artifact, which is
 * what lets a conversation be read a page at a time and updated a row at a time.
 */
export function rowsOf(records: Interaction[]): Row[] {
  const turn = foldAll(turnFold, records);
  const tool = foldAll(toolFold, records);
  const rows = [
    turn && openingRow(turn),
    turn && endingRow(turn),
    tool && toolRow(tool, records),
    foldAll(textFold, records),
    foldAll(planFold, records),
    foldAll(sessionFold, records),
    foldAll(questionFold, records),
    foldAll(shellFold, records),
    ...watchNotices(foldAll(watchFold, records)),
    draftRow(foldAll(noteFold, records)),
    foldAll(rewindFold, records),
    foldAll(inheritedFold, records),
  ];
  const made = rows.filter((row) => row !== undefined);
  const isSynced = records.some(({ synced, importedFirst }) => synced && !importedFirst);
  return records.some(mayGoOn) ? made : made.map((row) => asHistory(row, isSynced));
}

const textFold: Fold<TextRow> = (row, record) => {
  const { verb } = record;
  if (verb !== 'turn.said' && verb !== 'turn.thought' && verb !== 'turn.quoted') {
    return row;
  }
  const kind = TEXT_KINDS[verb];
  return { kind, ...placeOf(record), ...row, text: (row?.text ?? '') + record.patch.text };
};

const planFold: Fold<PlanRow> = (row, record) =>
  record.verb === 'turn.planned'
    ? { kind: 'plan', ...placeOf(record), ...row, steps: record.patch.steps }
    : row;

const sessionFold: Fold<NoticeRow> = (row, record) => {
  if (record.verb !== 'session.started' || !record.patch.primed) {
    return row;
  }
  const { after, reason, leftOut } = record.patch.primed;
  const text = [PRIMINGS[after ?? 'forgetting'], reason, leftOut].filter(Boolean).join(' ');
  // The rewind has a row of its own, so there is news only if something is missing.
  return after === 'rewind' && !leftOut ? row : { kind: 'notice', ...placeOf(record), text };
};

const inheritedFold: Fold<Row> = (known, record) => {
  if (record.verb !== 'row.inherited') {
    return known;
  }
  const { row } = record.patch;
  return { ...(row.kind === 'message' ? { ...SETTLED_MESSAGE, ...row } : row), ...placeOf(record) };
};

function draftRow(note: OpenNote | undefined): DraftRow | undefined {
  return note && { kind: 'draft', ...note };
}

function toolRow(tool: ToolState, records: Interaction[]): Row {
  const { call, result } = tool;
  const approval = approvalOf(records);
  const decision = tool.bypass ?? tool.decision;
  const output = result?.output ?? '';
  const proposed = call.kind === 'edit' ? call.diffs : [];
  return {
    kind: 'tool',
    ...placeOf(tool.request),
    call,
    status: statusOf(tool, approval),
    rule: decision?.rule,
    subject: decision?.subject,
    bypassed: tool.bypass?.verdict,
    approval,
    output: abridged(output, OUTPUT_LIMIT),
    isAbridged: output.length > OUTPUT_LIMIT || undefined,
    diffs: result?.diffs.length ? result.diffs : proposed,
    changes: changesOf(records),
  };
}

function statusOf(tool: ToolState, approval: Approval | undefined): ToolStatus {
  if (tool.bypass && tool.result) {
    return tool.result.status;
  }
  if (approval && !approval.settlement) {
    return 'waiting';
  }
  const outcome = approval?.settlement?.outcome;
  if (tool.decision?.verdict === 'deny' || outcome === 'denied') {
    return 'denied';
  }
  if (outcome === 'cancelled') {
    return 'abandoned';
  }
  return tool.result?.status ?? (tool.isAbandoned ? 'abandoned' : 'running');
}

function placeOf(record: Interaction): Pick<Row, 'id' | 'position'> {
  return { id: record.target.artifact, position: positionOf(record) };
}
