import type { ReactNode } from 'react';
import type { QuestionRow } from '../../../ledger/folds/rows';
import { Icon } from '../../components/controls';
import { describeValue, QUESTION_OUTCOMES } from '../../../ledger/folds/question-entries';

export function SettledQuestion({ row }: { row: QuestionRow }): ReactNode {
  const values = new Map(Object.entries(row.values ?? {}));
  return (
    <div className="card settled-question" role="group" aria-label="Settled question">
      <div className="line">
        <Icon name="question" />
        <p className="question-message grow">{row.message}</p>
      </div>
      {row.fields.map((field, index) => {
        const value = values.get(field.name);
        return (
          value !== undefined && (
            <p key={index} className="question-message">
              <span className="muted">{field.title}:</span> {describeValue(field, value)}
            </p>
          )
        );
      })}
      <p className="muted small">{QUESTION_OUTCOMES[row.status]}</p>
    </div>
  );
}
