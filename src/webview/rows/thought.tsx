import type { ReactNode } from 'react';
import type { TextRow } from '../../ledger/folds/rows';
import { Icon } from '../components/controls';
import { Disclosure } from '../components/disclosure';
import { LongMarkdown } from '../list/long-markdown';

export function Thought({ row, isStreaming }: { row: TextRow; isStreaming: boolean }): ReactNode {
  return (
    <div className="thought muted">
      <Disclosure
        id={row.id}
        isOpenByDefault={isStreaming}
        summary={
          <>
            <Icon name="lightbulb" />
            {isStreaming ? 'Thinking…' : 'Thought'}
          </>
        }
      >
        <LongMarkdown text={row.text} isStreaming={isStreaming} />
      </Disclosure>
    </div>
  );
}
