import { exactLine, indent, oneLine, withoutCarriageReturns } from '../../common/text';
import { describeCall } from '../../ledger/call-name';
import { headlineOf } from '../../ledger/folds/draft-words';
import { describeFlag } from '../../ledger/folds/note-words';
import type { Row, ToolRow } from '../../ledger/folds/rows';
import { dateOf, timeOf } from '../../room/story/layout';
import { describePlan } from '../../room/story/sentences';
import type { AgentState } from '../../room/views';
import type { Output } from '../output';

/** The first half of a line ending or of a surrogate pair, whose second half may yet come. */
const UNFINISHED = /[\r\ud800-\udbff]$/;

/** Shows a turn as it happens: replies on stdout, and each other change once on stderr. */
export class Printer {
  readonly #output: Output;
  readonly #folder: string;
  readonly #lastNotes = new Map<string, string>();
  /** How much of each reply has been taken. */
  readonly #lengths = new Map<string, number>();
  #reply: string | undefined;
  #heldBack = '';

  constructor(output: Output, folder: string) {
    this.#output = output;
    this.#folder = folder;
  }

  showAgent(agent: AgentState): void {
    const step = agent.state === 'starting' ? agent.steps.at(-1) : undefined;
    if (step) {
      this.#note('step', `${step.title}…`);
      this.#note('detail', step.detail && `  ${oneLine(step.detail)}`);
    }
    if (agent.state === 'ready') {
      this.showWarnings(agent.warnings);
    }
  }

  showWarnings(warnings: string[]): void {
    warnings.forEach((warning) => this.#note(warning, `warning: ${warning}`));
  }

  showRow(row: Row): void {
    switch (row.kind) {
      case 'reply':
        // It comes again, whole, when the room has changed hands.
        if (!this.#lengths.has(row.id)) {
          this.#startReply(row.id);
        }
        this.showText(row.id, row.text.slice(this.#lengths.get(row.id)));
        break;
      case 'thought':
        this.#note(row.id, 'Thinking…');
        break;
      case 'plan':
        this.#note(row.id, `Plan:\n${indent(describePlan(row.steps), '  ')}`);
        break;
      case 'tool':
        this.#note(row.id, this.#describeTool(row));
        break;
      case 'notice':
        this.#note(row.id, row.text);
        break;
      case 'draft':
        this.#note(row.id, `${headlineOf(row)} ${oneLine(row.path)}:${row.line}`);
        break;
      case 'ending':
        this.#endReply();
        for (const flag of row.staleFlags ?? []) {
          this.#note(flag.source, `⚠️ ${describeFlag(flag, `${dateOf(flag)} ${timeOf(flag)}`)}`);
        }
        break;
      case 'question':
        this.#note(row.id, `Declined, since only the panel has forms: ${oneLine(row.message)}`);
        break;
      case 'message':
      case 'quote':
      case 'shell':
      case 'rewind':
        break;
    }
  }

  showText(id: string, addition: string): void {
    if (id === this.#reply) {
      this.#lengths.set(id, (this.#lengths.get(id) ?? 0) + addition.length);
      const text = this.#heldBack + addition;
      this.#heldBack = UNFINISHED.exec(text.slice(-1))?.[0] ?? '';
      this.#output.write(
        withoutCarriageReturns(text.slice(0, text.length - this.#heldBack.length)),
      );
    }
  }

  #startReply(id: string): void {
    if (this.#reply !== undefined) {
      this.#endReply();
      this.#output.write('\n');
    }
    this.#reply = id;
  }

  #endReply(): void {
    this.#output.write(this.#heldBack);
    this.#heldBack = '';
    this.#output.endLine();
  }

  /** A call is worth a line once the gate has judged it; before that it may still be changing. */
  #describeTool(row: ToolRow): string | undefined {
    const { call, status, rule, subject, approval, bypassed } = row;
    if (status === 'waiting' || (status === 'running' && (!rule || approval))) {
      return undefined;
    }
    const name = describeCall(call, this.#folder);
    const line = `• ${oneLine(name)}: ${status}${bypassed ? ', without passing the gate' : ''}`;
    const isForbidden = bypassed === 'deny' || (status === 'denied' && !approval);
    if (!isForbidden || !rule) {
      return line;
    }
    const part = subject && subject !== name ? ` for ${oneLine(subject)}` : '';
    return `${line}\n  Rule${part}: ${exactLine(rule)}`;
  }

  #note(topic: string, text: string | undefined): void {
    if (text && text !== this.#lastNotes.get(topic)) {
      this.#lastNotes.set(topic, text);
      this.#output.note(text);
    }
  }
}
