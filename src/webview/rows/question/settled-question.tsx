import type { ReactNode } from 'react';
import type { QuestionRow } from '../../../ledger/folds/rows';
import { Icon } from '../../components/controls';
import { describeValue, questionOutcomes } from '../../../ledger/folds/question-entries';
import { useMember } from '../../state/member';

/** Also one that is open on a member's machine, and so not yours to answer. */
export function SettledQuestion({ row }: { row: QuestionRow }): ReactNode {
  const member = useMember();
  const values = new Map(Object.entries(row.values ?? {}));
  return (
    <div
      className="card settled-question"
      role="group"
      aria-label={row.status === 'open' ? 'Open question' : 'Settled question'}
    >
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
      <p className="muted small">{questionOutcomes(member)[row.status]}</p>
    </div>
  );
}
