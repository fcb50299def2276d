import { counted } from '../../../common/counted';
import { introduceFlag } from '../../../ledger/folds/note-words';
import type { EndingRow } from '../../../ledger/folds/rows';
import type { StaleFlag } from '../../../ledger/knowledge/note';
import type { Body } from '../../delivery/contract';
import { EMOJI } from '../../glyphs';
import { inlineCode } from '../../text/escape';
import { splitReply } from '../../text/split';
import { lastLines, shortLine } from './fit';
import { describeOutcome } from './outcome';
import { nameAuthor, nameOwner, replyOf, shortName, timestamp, toolsOf } from './words';
import type { Scene, TurnView } from './words';

const FLAGS_ROOM = 750;
const QUOTE_ROOM = 130;

export type EndedTurn = TurnView & { ending: EndingRow };

/** The message that a turn goes back to. */
export interface Trace {
  time: number;
  /** Absent if the thread has lost it. */
  url?: string;
  /** The turn makes a call that was allowed after an earlier turn had ended. */
  isResumed?: boolean;
}

/** All that the agent said, then how the turn ended, what it rests on and where it came from. */
export function renderReply(turn: EndedTurn, trace: Trace, scene: Scene): Body[] {
  const { rows, ending } = turn;
  const flags = lastLines(
    ending.staleFlags ?? [],
    (flag) => renderFlag(flag, scene),
    FLAGS_ROOM,
    (count) => `${EMOJI.warning} This reply also rests on ${counted(count, 'invalidated note')}.`,
  );
  const lines = [describeOutcome(ending, rows), ...flags, renderAttribution(turn, trace, scene)];
  const footer = lines.filter(Boolean).join('\n');
  const reply = replyOf(rows);
  return reply === '' ? [{ content: footer }] : splitReply(reply, footer);
}

function renderAttribution(turn: EndedTurn, trace: Trace, scene: Scene): string {
  const tools = toolsOf(turn.rows);
  const settlements = tools.flatMap(({ approval }) => approval?.settlement ?? []);
  const timely = settlements.filter(({ time }) => time < turn.ending.position.time);
  const answers = timely.map(({ outcome }) => outcome);
  const message = trace.url ? `[message](${trace.url})` : 'message';
  const parts = [
    `traced from ${nameAuthor(turn.opening, scene)}'s ${message} at ${timestamp(trace.time)}`,
    tools.length > 0 && counted(tools.length, 'tool'),
    // Nobody but the owner can answer a request.
    (answers.includes('allowed') || trace.isResumed) && `approved by ${nameOwner(scene)}`,
    answers.includes('denied') && `denied by ${nameOwner(scene)}`,
  ];
  return `-# — ${parts.filter(Boolean).join(' · ')}`;
}

/** The sentence of `describeFlag`, but for a thread, where the reader need not be the owner. */
function renderFlag(flag: StaleFlag, scene: Scene): string {
  const { source, excerpt, by, time, reason } = flag;
  const quote = (text: string): string => shortLine(text, QUOTE_ROOM);
  const note = excerpt ? `${inlineCode(source)} (“${quote(excerpt)}”)` : inlineCode(source);
  const who = by.role === 'owner' ? nameOwner(scene) : shortName(by.name);
  const invalidation = `${who} invalidated at ${timestamp(time)}${reason ? `: ${quote(reason)}` : '.'}`;
  return `${EMOJI.warning} ${introduceFlag(flag)} ${note}, which ${invalidation}`;
}
