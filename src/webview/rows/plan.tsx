import type { ReactNode } from 'react';
import type { PlanRow } from '../../ledger/folds/rows';
import type { PlanStep } from '../../ledger/verbs';
import { Card } from '../components/card';

const STEP_LOOKS: Record<PlanStep['status'], { mark: string; label: string }> = {
  pending: { mark: '○', label: 'To do' },
  in_progress: { mark: '◐', label: 'In progress' },
  completed: { mark: '✓', label: 'Done' },
};

export function Plan({ row }: { row: PlanRow }): ReactNode {
  return (
    <Card icon="checklist" title="Plan">
      <ol className="steps plan">
        {row.steps.map(({ text, status }, index) => (
          <li key={index} className={`line ${status}`}>
            <span className="step-mark" role="img" aria-label={STEP_LOOKS[status].label}>
              {STEP_LOOKS[status].mark}
            </span>
            <span className="grow">{text}</span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
