import type { Interaction } from '../record';
import { approvalOf } from './approval';
import { foldAll, type Fold } from './fold';
import { positionOf } from './order';
import type { Approval, EndingRow, NoticeRow, PlanRow, Row, TextRow, ToolStatus } from './rows';
import { toolFold, type ToolState } from './tool';
import { turnFold, type TurnState } from './turn';

/** A row carries this much of a tool's output. The ledger keeps all of it. */
const OUTPUT_LIMIT = 20_000;

const AGAIN_NOTICES = {
  failure: 'Trying the last message again.',
  approval: 'Resuming with the call that you allowed.',
  denial: 'Telling the agent why the call was denied.',
};

const CUT_SHORT: Record<string, string> = {
  max_tokens: 'The reply reached the model’s length limit.',
  max_turn_requests: 'The turn reached the agent’s limit of model requests.',
  refusal: 'The model refused to go on.',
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
    tool && toolRow(tool, approvalOf(records)),
    foldAll(textFold, records),
    foldAll(planFold, records),
    foldAll(sessionFold, records),
  ];
  return rows.filter((row) => row !== undefined);
}

const textFold: Fold<TextRow> = (row, record) => {
  if (record.verb !== 'turn.said' && record.verb !== 'turn.thought') {
    return row;
  }
  const kind = record.verb === 'turn.said' ? 'reply' : 'thought';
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
  const text =
    'The agent no longer has this conversation, so it goes on in a new session primed from the ' +
    `ledger. ${record.patch.primed.reason}`;
  return { kind: 'notice', ...placeOf(record), text };
};

function openingRow({ text, message, prompt, end }: TurnState): Row | undefined {
  if (message) {
    // A queued message takes its place in the story when its turn starts.
    return { kind: 'message', ...placeOf(prompt ?? message), text, isQueued: !prompt && !end };
  }
  const again = prompt?.patch.again;
  return again && { kind: 'notice', ...placeOf(prompt), text: AGAIN_NOTICES[again.after] };
}

function endingRow({ id, end }: TurnState): EndingRow | undefined {
  if (!end) {
    return undefined;
  }
  const row = { kind: 'ending', id: `${id}/end`, position: positionOf(end), turn: id } as const;
  return end.verb === 'turn.ended'
    ? { ...row, ...end.patch }
    : { ...row, outcome: 'replied', detail: CUT_SHORT[end.patch.stopReason], next: end.patch.next };
}

function toolRow(tool: ToolState, approval: Approval | undefined): Row {
  const { call, result } = tool;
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
    output: output.slice(0, OUTPUT_LIMIT),
    outputLength: output.length,
    diffs: result?.diffs.length ? result.diffs : proposed,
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
