import type { ReactNode } from 'react';
import { describeCall } from '../../ledger/call-name';
import type { ToolRow } from '../../ledger/folds/rows';
import { ExactText } from '../components/exact-text';

type Props = Pick<ToolRow, 'call' | 'subject'> & { rule: string; folder: string };

/** The rule that decided, and the part of the call that it is about unless that is all of it. */
export function Ruling({ call, rule, subject, folder }: Props): ReactNode {
  const isAboutPart = subject !== undefined && subject !== describeCall(call, folder);
  return (
    <p className="ruling muted small">
      Rule
      {isAboutPart && (
        <>
          {' for '}
          <code>
            <ExactText text={subject} />
          </code>
        </>
      )}
      : <ExactText text={rule} />
    </p>
  );
}
