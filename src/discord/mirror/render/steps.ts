import { counted } from '../../../common/counted';
import type { Row, ToolRow, ToolStatus } from '../../../ledger/folds/rows';
import { EMOJI, SIGNS } from '../../glyphs';
import { toolsOf } from './words';

const PLAN_TOOL = /^(todo_?(write|read)|write_todos|update_plan|task(create|update|get|list))$/i;

export const STEP_MARKS: Record<ToolStatus, string> = {
  running: '…',
  waiting: EMOJI.asks,
  completed: SIGNS.succeeded,
  failed: SIGNS.failed,
  denied: EMOJI.denied,
  abandoned: `${SIGNS.failed} not finished`,
};

/** A turn's calls, without those that only keep its plan. */
export function stepsOf(rows: Row[]): ToolRow[] {
  const hasPlan = rows.some(({ kind }) => kind === 'plan');
  return toolsOf(rows).filter(
    ({ call }) => !(hasPlan && 'name' in call && PLAN_TOOL.test(call.name)),
  );
}

export function summarizeSteps(count: number): string {
  return `-# … ${counted(count, 'earlier step')}`;
}
