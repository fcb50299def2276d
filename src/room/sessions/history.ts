import type { AgentEvent } from '../../agents/contract';
import type { InheritedRow } from '../../ledger/inherited';
import type { PlanStep } from '../../ledger/verbs';

export type PastCall = Extract<InheritedRow, { kind: 'tool' }>;
type PastText = Exclude<InheritedRow, PastCall>;
type TextEvent = Extract<AgentEvent, { text: string }>;

export interface History {
  /** Oldest first. */
  rows: InheritedRow[];
  /** As it last stood. */
  plan: PlanStep[];
}

/** Joins the pieces of a replay into rows. */
export function historyOf(events: AgentEvent[]): History {
  const rows: InheritedRow[] = [];
  const calls = new Map<string, PastCall>();
  let plan: PlanStep[] = [];
  let open: { row: PastText; first: TextEvent } | undefined;

  for (const event of events) {
    switch (event.type) {
      case 'quote':
      case 'reply':
      case 'thought':
        if (open?.first.type === event.type && open.first.messageId === event.messageId) {
          // A reply may come in pieces of any size, but a prompt comes in the blocks that it had.
          open.row.text += event.type === 'quote' ? `\n\n${event.text}` : event.text;
        } else {
          open = { row: textRow(event), first: event };
          rows.push(open.row);
        }
        break;
      case 'call': {
        const { id, call } = event;
        const known = calls.get(id);
        if (known) {
          known.call = call;
        } else {
          const row: PastCall = { kind: 'tool', call, status: 'abandoned', output: '', diffs: [] };
          calls.set(id, row);
          rows.push(row);
          open = undefined;
        }
        break;
      }
      case 'result': {
        const { id, status, output, diffs } = event;
        Object.assign(calls.get(id) ?? {}, { status, output, diffs });
        break;
      }
      case 'plan':
        plan = event.steps;
        break;
      case 'usage':
        break;
    }
  }
  return { rows: rows.filter((row) => row.kind === 'tool' || row.text.trim() !== ''), plan };
}

function textRow({ type, text }: TextEvent): PastText {
  return type === 'quote' ? { kind: 'message', text, attachments: [] } : { kind: type, text };
}
