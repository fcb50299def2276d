import { useSyncExternalStore, type ReactNode } from 'react';
import type { PlanRow, Row } from '../../ledger/folds/rows';
import type { PlanStep } from '../../ledger/verbs';
import { Card } from '../components/card';
import { Icon } from '../components/controls';
import { Disclosure } from '../components/disclosure';
import { transcriptStore } from '../state/panel';

const STEP_LOOKS: Record<PlanStep['status'], { mark: string; label: string }> = {
  pending: { mark: '○', label: 'To do' },
  in_progress: { mark: '◐', label: 'In progress' },
  completed: { mark: '✓', label: 'Done' },
};

/** The conversation has one live checklist. Those of earlier or rewound turns fold away. */
export function Plan({ row }: { row: PlanRow }): ReactNode {
  const isLive = useSyncExternalStore(
    transcriptStore.subscribe,
    () => transcriptStore.get()?.rows.findLast(isLivePlan)?.id === row.id,
  );
  return isLive ? (
    <Card icon="checklist" title="Plan">
      <Steps steps={row.steps} />
    </Card>
  ) : (
    <div className="thought muted">
      <Disclosure
        id={row.id}
        isOpenByDefault={false}
        summary={
          <>
            <Icon name="checklist" />
            Earlier plan
          </>
        }
      >
        <Steps steps={row.steps} />
      </Disclosure>
    </div>
  );
}

function isLivePlan({ kind, isRewound }: Row): boolean {
  return kind === 'plan' && !isRewound;
}

function Steps({ steps }: { steps: PlanStep[] }): ReactNode {
  return (
    <ol className="steps plan">
      {steps.map(({ text, status }, index) => (
        <li key={index} className={`line ${status}`}>
          <span className="step-mark" role="img" aria-label={STEP_LOOKS[status].label}>
            {STEP_LOOKS[status].mark}
          </span>
          <span className="grow">{text}</span>
        </li>
      ))}
    </ol>
  );
}
