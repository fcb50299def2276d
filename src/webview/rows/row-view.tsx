import { memo, type ReactNode } from 'react';
import type { MessageRow, PlanRow, Row, TextRow } from '../../ledger/folds/rows';
import type { PlanStep } from '../../ledger/verbs';
import { Card } from '../components/card';
import { Icon } from '../components/controls';
import { Disclosure } from '../components/disclosure';
import { Ending } from './ending';
import { Markdown } from './markdown';
import { PermissionPrompt } from './permission-prompt';
import { ToolCard } from './tool-card';

interface Props {
  row: Row;
  scope: string;
  folder: string;
  /** More of this row may be on its way. */
  isStreaming: boolean;
  mayRetry: boolean;
}

const STEP_LOOKS: Record<PlanStep['status'], { icon: string; label: string }> = {
  pending: { icon: 'circle-large-outline', label: 'To do' },
  in_progress: { icon: 'color-mode', label: 'In progress' },
  completed: { icon: 'pass-filled', label: 'Done' },
};

/** Rows keep their identity until they change, so streaming renders only the last one again. */
export const RowView = memo(function RowView(props: Props): ReactNode {
  const { row, scope, folder, isStreaming, mayRetry } = props;
  switch (row.kind) {
    case 'message':
      return <Message row={row} />;
    case 'reply':
      return (
        <article aria-label="Reply">
          <Markdown text={row.text} isStreaming={isStreaming} />
        </article>
      );
    case 'quote':
    case 'question':
    case 'shell':
      return null;
    case 'thought':
      return <Thought row={row} isStreaming={isStreaming} />;
    case 'plan':
      return <Plan row={row} />;
    case 'tool':
      return row.approval && !row.approval.settlement ? (
        <PermissionPrompt approval={row.approval} subject={row.subject} folder={folder} />
      ) : (
        <ToolCard row={row} folder={folder} />
      );
    case 'notice':
      return (
        <div className="line muted" role="note">
          <Icon name="info" />
          <span className="grow">{row.text}</span>
        </div>
      );
    case 'ending':
      return <Ending row={row} scope={scope} mayRetry={mayRetry} />;
  }
});

function Message({ row }: { row: MessageRow }): ReactNode {
  return (
    <article className={row.isQueued ? 'message queued' : 'message'} aria-label="You">
      {row.text}
      {row.isQueued && (
        <div className="line muted small">
          <Icon name="history" />
          Queued
        </div>
      )}
    </article>
  );
}

function Thought({ row, isStreaming }: { row: TextRow; isStreaming: boolean }): ReactNode {
  return (
    <div className="thought muted">
      <Disclosure
        isOpenByDefault={isStreaming}
        summary={
          <>
            <Icon name="lightbulb" />
            {isStreaming ? 'Thinking…' : 'Thought'}
          </>
        }
      >
        <Markdown text={row.text} isStreaming={isStreaming} />
      </Disclosure>
    </div>
  );
}

function Plan({ row }: { row: PlanRow }): ReactNode {
  return (
    <Card icon="checklist" title="Plan">
      <ol className="steps">
        {row.steps.map(({ text, status }, index) => (
          <li key={index} className={status === 'completed' ? 'line muted' : 'line'}>
            <Icon name={STEP_LOOKS[status].icon} label={STEP_LOOKS[status].label} />
            <span className="grow">{text}</span>
          </li>
        ))}
      </ol>
    </Card>
  );
}
