import type { ToolRow } from '../../../ledger/folds/rows';
import type { Body } from '../../delivery/contract';
import { SIGNS } from '../../glyphs';
import { quoted } from '../../text/escape';
import { LIMITS } from '../../text/limits';
import { splitReply } from '../../text/split';
import { clipped, lastLines, sizeOf } from './fit';
import { describeOutcome } from './outcome';
import { STEP_MARKS, stepsOf, summarizeSteps } from './steps';
import { nameAuthor, nameStep, replyOf, type Scene, type TurnView } from './words';

const MESSAGE_ROOM = 300;
const REPLY_ROOM = 1000;
/** Steps get at least this much, however long the rest is. */
const STEPS_ROOM = 400;
const RULE = '───';
const LEFT = '-# The mirroring ended here. The panel has the rest of the turn.';

/** One turn for the owner's DM. The thread has the whole reply. */
export function renderTranscript(turn: TurnView, scene: Scene): Body {
  const { opening, rows, ending, isLeft } = turn;
  const head = [
    `${SIGNS.turn} ${nameAuthor(opening, scene)} in <#${scene.threadId}>`,
    opening.text.trim() && clipped(opening.text.trim(), quoted, MESSAGE_ROOM),
  ].filter(Boolean);
  const outcome = isLeft ? LEFT : ((ending && describeOutcome(ending, rows)) ?? '');
  const replyRoom = LIMITS.content - STEPS_ROOM - sizeOf([...head, RULE, outcome]);
  const reply = clipped(replyOf(rows), harmless, Math.min(REPLY_ROOM, replyRoom));
  const foot = reply || outcome ? [RULE, reply, outcome].filter(Boolean) : [];
  const steps = lastLines(
    stepsOf(rows),
    (step) => `${SIGNS.bullet} ${nameStep(step.call, scene)}${resultOf(step)}`,
    LIMITS.content - sizeOf([...head, ...foot]),
    summarizeSteps,
  );
  return { content: [...head, ...steps, ...foot].join('\n') };
}

function harmless(markdown: string): string {
  const parts = markdown === '' ? [] : splitReply(markdown, '');
  return parts.map(({ content }) => content).join('\n');
}

function resultOf({ status }: ToolRow): string {
  const below = `\n  ${SIGNS.result}`;
  switch (status) {
    case 'completed':
      return '';
    case 'running':
    case 'waiting':
      return `${below} … ${status === 'waiting' ? 'pending' : status}`;
    case 'abandoned':
      return `${below} ${STEP_MARKS[status]}`;
    case 'failed':
    case 'denied':
      return `${below} ${STEP_MARKS[status]} ${status}`;
  }
}
