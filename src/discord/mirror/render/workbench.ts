import { counted } from '../../../common/counted';
import { describeCall } from '../../../ledger/call-name';
import type { PlanStep } from '../../../ledger/verbs';
import type { Body } from '../../delivery/contract';
import { EMOJI, SIGNS } from '../../glyphs';
import { inlineCode } from '../../text/escape';
import { LIMITS } from '../../text/limits';
import { lastLines, shortLine, sizeOf } from './fit';
import { statusOf } from './outcome';
import { STEP_MARKS, stepsOf, summarizeSteps } from './steps';
import { nameStep, shortName, timestamp, toolsOf, type Scene, type TurnView } from './words';

const LINE_LENGTH = 90;
const PLAN_LINES = 9;
const STEPS_ROOM = 1000;
const WATCHES_ROOM = 300;

const PLAN_MARKS: Record<PlanStep['status'], string> = {
  pending: SIGNS.planned,
  in_progress: SIGNS.inProgress,
  completed: SIGNS.succeeded,
};

/** How a conversation stands. */
export interface Bench {
  /** The latest. */
  turn?: TurnView;
  /** How many messages wait for their turn. */
  queued: number;
  /** Those that are armed. */
  watches: { name: string; command: string }[];
}

export function renderWorkbench({ turn, queued, watches }: Bench, scene: Scene): Body {
  const rows = turn?.rows ?? [];
  const task = turn && line(turn.opening.text);
  const state = [describeState(turn, scene), queued > 0 && `${counted(queued, 'message')} queued`];
  const head = [
    [titleOf(scene), task].filter(Boolean).join(' · '),
    `${SIGNS.state} ${state.filter(Boolean).join(' · ')}`,
    ...planLines(rows.findLast((row) => row.kind === 'plan')?.steps ?? []),
  ];
  const foot = lastLines(
    watches,
    ({ name, command }) => `${EMOJI.watch} ${shortName(name)} ${code(command)}`,
    WATCHES_ROOM,
    (count) => `${EMOJI.watch} ${count} more`,
  );
  const steps = lastLines(
    stepsOf(rows),
    ({ call, status }) => `${SIGNS.step} ${nameStep(call, scene)} ${STEP_MARKS[status]}`,
    Math.min(STEPS_ROOM, LIMITS.content - sizeOf([...head, ...foot])),
    summarizeSteps,
  );
  return { content: [...head, ...steps, ...foot].join('\n') };
}

export function renderFormerWorkbench(scene: Scene): Body {
  return { content: `${titleOf(scene)}\n${SIGNS.state} no longer mirrored` };
}

function titleOf({ agentName }: Scene): string {
  return `${SIGNS.turn} **Workbench** · ${shortName(agentName)}`;
}

function describeState(turn: TurnView | undefined, { folder }: Scene): string {
  if (!turn) {
    return 'idle';
  }
  const { rows, ending } = turn;
  // A request can outlive its turn.
  const request = toolsOf(rows).find(({ status }) => status === 'waiting');
  if (request) {
    return `waiting on ${code(describeCall(request.call, folder))}`;
  }
  if (ending) {
    const status = statusOf(ending, rows);
    const mark = status === 'done' ? SIGNS.succeeded : SIGNS.failed;
    const outcome = status === 'stopped' ? EMOJI.stopped : mark;
    return `idle · last seen ${timestamp(ending.position.time, 'R')} ${outcome}`;
  }
  if (rows.some((row) => row.kind === 'question' && row.status === 'open')) {
    return 'waiting on an answer';
  }
  return rows.at(-1)?.kind === 'reply' ? 'replying…' : 'working…';
}

/** Of a long plan, the part around the first step that is not done. */
function planLines(steps: PlanStep[]): string[] {
  const next = steps.findIndex(({ status }) => status !== 'completed');
  const wanted = next === -1 ? steps.length : next - 2;
  const start = Math.max(0, Math.min(wanted, steps.length - PLAN_LINES));
  const shown = steps.slice(start, start + PLAN_LINES);
  const later = steps.length - start - shown.length;
  return [
    ...(start > 0 ? [`-# ${SIGNS.succeeded} ${start} done before`] : []),
    ...shown.map(({ status, text }) => `${PLAN_MARKS[status]} ${line(text)}`),
    ...(later > 0 ? [`-# … ${later} more planned`] : []),
  ];
}

function line(text: string): string {
  return shortLine(text, LINE_LENGTH);
}

function code(text: string): string {
  return shortLine(text, LINE_LENGTH, inlineCode);
}
