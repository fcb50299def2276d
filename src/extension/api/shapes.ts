// The API's own shapes, built field by field. So no inner type leaks out to be relied on, and no
// answer shares an object with a view.
import type * as Api from '../../../api/quipu';
import { isTurn } from '../../ledger/artifacts';
import { nameCall } from '../../ledger/call-name';
import { textOf } from '../../ledger/folds/row-text';
import type { Approval, Row } from '../../ledger/folds/rows';
import type { Note, NoteAuthor, Staleness } from '../../ledger/knowledge/note';
import type { ToldRecord } from '../../room/timeline/views';
import type { AgentView, ConversationView, RoomView } from '../../room/views';
import type { Step } from '../../room/why/views';

export function roomOf(view: RoomView): Api.Room {
  return {
    folder: view.folder,
    agents: [
      ...view.agents.map((agent) => agentOf(agent, 'member')),
      ...view.formerAgents.map((agent) => agentOf(agent, 'former')),
      ...view.knots.map((agent) => agentOf(agent, 'knot')),
    ],
    conflicts: view.conflicts.map(({ file, line }) => ({ file, line })),
  };
}

export function approvalOf(approval: Approval, folder: string): Api.Approval {
  const { id, scope, call, rule, time } = approval;
  return { id, conversation: scope, ...nameCall(call, folder), rule, time };
}

export function rowOf(row: Row, folder: string): Api.Row {
  const { id, position, isRewound = false } = row;
  const base = { id, record: position.hash, time: position.time, isRewound };
  switch (row.kind) {
    case 'message': {
      const turn = isTurn(id) ? id : undefined;
      return { ...base, kind: 'message', text: row.text, from: row.from, turn };
    }
    case 'reply':
    case 'thought':
      return { ...base, kind: row.kind, text: row.text };
    case 'tool': {
      const { call, status, output } = row;
      return { ...base, kind: 'call', ...nameCall(call, folder), status, output };
    }
    case 'ending':
      return { ...base, kind: 'ending', turn: row.turn, outcome: row.outcome, detail: row.detail };
    default:
      return { ...base, kind: 'other', text: textOf(row, folder) };
  }
}

export function turnOf(id: string, scope: string, rows: Row[], folder: string): Api.Turn {
  return {
    id,
    conversation: scope,
    status: statusOf(rows),
    rows: rows.map((row) => rowOf(row, folder)),
  };
}

export function noteOf(note: Note): Api.Note {
  const { id, position, author, body, key, parents, standing, staleness } = note;
  return {
    id,
    record: position.hash,
    time: position.time,
    author: authorOf(author),
    body,
    key,
    derivedFrom: [...parents],
    standing,
    staleness: staleness && stalenessOf(staleness),
  };
}

export function causeOf({ hash, time, verb, name, deed, quote }: ToldRecord): Api.Cause {
  return { record: hash, time, verb, author: name, deed, quote };
}

export function lineStepOf({ sentence, quote, record }: Step): Api.LineStep {
  return { sentence, quote, record: record?.hash };
}

function agentOf(agent: AgentView, standing: Api.Agent['standing']): Api.Agent {
  const { id, name, type, folder, presence, status } = agent;
  const conversations = agent.conversations.map(conversationOf);
  return { id, name, type, folder, standing, presence, status, conversations };
}

function conversationOf(conversation: ConversationView): Api.Conversation {
  const { scope, title, time, activity, isArchived } = conversation;
  return { id: scope, title, time, activity, isArchived };
}

function stalenessOf({ source, by, time, reason }: Staleness): Api.Staleness {
  return { source, by: authorOf(by), time, reason };
}

function authorOf({ name, role }: NoteAuthor): Api.Author {
  return { name, role };
}

function statusOf(rows: Row[]): Api.Turn['status'] {
  const message = rows.find((row) => row.kind === 'message');
  const ending = rows.find((row) => row.kind === 'ending');
  if (message?.isDropped) {
    return 'dropped';
  }
  return ending?.outcome ?? (message?.isQueued ? 'queued' : 'running');
}
