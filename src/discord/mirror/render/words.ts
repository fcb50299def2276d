import { nameCall } from '../../../ledger/call-name';
import type { Call } from '../../../ledger/call';
import type { EndingRow, MessageRow, NoticeRow, Row, ToolRow } from '../../../ledger/folds/rows';
import { inlineCode } from '../../text/escape';
import { shortLine } from './fit';

const NAME_LENGTH = 60;
const ARGUMENT_LENGTH = 80;

/** All that a renderer needs to know besides rows. */
export interface Scene {
  ownerId: string;
  threadId: string;
  agentName: string;
  /** The agent's, to shorten paths. */
  folder: string;
}

/** The row with which a turn begins. */
export type Opening = MessageRow | NoticeRow;

/** One turn, as far as it has come. */
export interface TurnView {
  /** Of a turn that takes up an earlier one, the earlier one's. */
  opening: Opening;
  /** Its replies, plan, calls and questions, in order. */
  rows: Row[];
  ending?: EndingRow;
  /** The mirroring ended while it ran. */
  isLeft?: boolean;
}

/** Discord shows a mention as a name, and the outbox sees that it pings nobody. */
export function nameOwner({ ownerId }: Scene): string {
  return `<@${ownerId}>`;
}

export function nameAuthor(opening: Opening, scene: Scene): string {
  if (opening.kind === 'notice') {
    return 'Quipu';
  }
  return opening.from === undefined ? nameOwner(scene) : shortName(opening.from);
}

export function shortName(name: string): string {
  return shortLine(name, NAME_LENGTH);
}

/** Such as "Bash `npm test`". */
export function nameStep(call: Call, { folder }: Scene): string {
  const { tool, argument } = nameCall(call, folder);
  const shown = argument.trim() && shortLine(argument, ARGUMENT_LENGTH, inlineCode);
  return `${shortName(tool)} ${shown}`.trim();
}

/** Each reader sees it in their own time zone: `t` as the time of day, and `R` as "2 minutes ago". */
export function timestamp(time: number, style: 't' | 'R' = 't'): string {
  return `<t:${Math.floor(time / 1000)}:${style}>`;
}

export function toolsOf(rows: Row[]): ToolRow[] {
  return rows.filter((row) => row.kind === 'tool');
}

export function replyOf(rows: Row[]): string {
  const texts = rows.flatMap((row) => (row.kind === 'reply' ? row.text.trim() : []));
  return texts.filter(Boolean).join('\n\n');
}
