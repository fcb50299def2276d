import { describeCall } from '../../ledger/call-name';
import { compare, type Position } from '../../ledger/folds/order';
import type { EndingRow, Row } from '../../ledger/folds/rows';
import type { ConversationScreen } from '../protocol';
import { BEGINNING, isSaved } from '../state/transcript';

const LONGEST = 600;

type Facts = Pick<
  ConversationScreen,
  'agentName' | 'approvals' | 'questions' | 'conflicts' | 'folder' | 'host'
>;

/** Decides what a screen reader is told of one conversation: each thing once, and no history. */
export class Announcements {
  readonly #toldRequests = new Set<string>();
  /** Endings and rewinds up to here have been told, or were there when the conversation opened. */
  #toldUpTo: Position | undefined;
  #toldWait: string | undefined;

  next(facts: Facts, rows: Row[]): string[] {
    return [
      ...this.#endings(facts.agentName, rows),
      ...this.#requests(facts),
      ...this.#conflicts(facts),
      ...this.#waits(facts),
    ];
  }

  #endings(agentName: string, rows: Row[]): string[] {
    this.#toldUpTo ??= rows.findLast(({ position }) => isSaved(position))?.position ?? BEGINNING;
    const toldUpTo = this.#toldUpTo;
    const start = rows.findLastIndex((row) => compare(row.position, toldUpTo) <= 0);
    const sentences: string[] = [];
    // The reply that was being written when the conversation opened has not been told either.
    let reply = rows[start]?.kind === 'reply' ? rows[start].text : '';
    for (const row of rows.slice(start + 1)) {
      if (row.kind === 'reply') {
        reply = row.text;
      } else if (row.kind === 'ending' || row.kind === 'rewind') {
        if (!row.isRewound) {
          sentences.push(row.kind === 'rewind' ? row.text : endingSentence(agentName, row, reply));
        }
        if (row.kind === 'ending' && row.staleFlags && !row.isRewound) {
          sentences.push('The reply rests on a stale note.');
        }
        reply = '';
        this.#toldUpTo = row.position;
      }
    }
    return sentences;
  }

  #requests({ agentName, approvals, questions, folder }: Facts): string[] {
    const isNew = ({ id }: { id: string }): boolean => !this.#toldRequests.has(id);
    const sentences = [
      ...approvals
        .filter(isNew)
        .map(({ call }) => `${agentName} needs approval: ${clipped(describeCall(call, folder))}`),
      ...questions.filter(isNew).map(({ message }) => `${agentName} asks: ${clipped(message)}`),
    ];
    [...approvals, ...questions].forEach(({ id }) => this.#toldRequests.add(id));
    return sentences;
  }

  #waits({ agentName, host }: Facts): string[] {
    const wait = host?.waitsFor && `${agentName} waits for ${host.name}’s ${host.waitsFor}.`;
    const isNew = wait !== this.#toldWait;
    this.#toldWait = wait;
    return wait && isNew ? [wait] : [];
  }

  #conflicts({ conflicts }: Facts): string[] {
    const fresh = conflicts.filter(({ id }) => !this.#toldRequests.has(id));
    fresh.forEach(({ id }) => this.#toldRequests.add(id));
    const [first] = fresh;
    const more = fresh.length > 1 ? ', and elsewhere' : '';
    return first ? [`Drafts conflict in ${clipped(first.path)}, line ${first.line}${more}.`] : [];
  }
}

function endingSentence(agentName: string, { outcome, detail }: EndingRow, reply: string): string {
  switch (outcome) {
    case 'replied':
      return reply.trim() ? `${agentName} replied: ${spoken(reply)}` : `${agentName} finished.`;
    case 'failed':
      return `${agentName} failed. ${clipped(detail ?? '')}`.trim();
    case 'stopped':
      return `${agentName} stopped.`;
    case 'interrupted':
      return `${agentName} was interrupted.`;
  }
}

/** Leaves out the marks that a voice would spell. */
function spoken(markdown: string): string {
  return clipped(
    markdown
      .slice(0, LONGEST * 10)
      .replace(/^```[^]*?(^```|$(?![^]))/gm, 'Code block.')
      .replace(/\]\([^)\s]*\)|^[#>]+|[*`[|]/gm, ''),
  );
}

function clipped(text: string): string {
  const words = text.replace(/\s+/g, ' ').trim();
  return words.length > LONGEST ? `${words.slice(0, LONGEST)}…` : words;
}
