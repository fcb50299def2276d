import '../styles/rows.css';
import '../styles/rewind.css';
import { memo, type ReactNode } from 'react';
import type { Row } from '../../ledger/folds/rows';
import { Icon } from '../components/controls';
import { DraftNote } from './draft-note';
import { Ending } from './ending';
import { Markdown } from './markdown';
import { MembersRequest } from './members-request';
import { Message, Quote } from './message';
import { PermissionPrompt } from './permission-prompt';
import { Plan } from './plan';
import { QuestionForm } from './question/question-form';
import { SettledQuestion } from './question/settled-question';
import { RewindNote } from './rewind-note';
import { ShellCard } from './shell-card';
import { StaleFlags } from './stale-flags';
import { Thought } from './thought';
import { ToolCard } from './tool-card';

interface Props {
  row: Row;
  scope: string;
  folder: string;
  /** More of this row may be on its way. */
  isStreaming: boolean;
  mayRetry: boolean;
  isWordless: boolean;
  /** The member on whose machine the conversation runs, if not on this one. */
  member?: string;
}

/** Rows keep their identity until they change, so streaming renders only the last one again. */
export const RowView = memo(function RowView(props: Props): ReactNode {
  const { row, scope, folder, isStreaming, mayRetry, isWordless, member } = props;
  switch (row.kind) {
    case 'message':
      return <Message row={row} folder={folder} />;
    case 'reply':
      return (
        <article aria-label="Reply">
          <Markdown text={row.text} isStreaming={isStreaming} />
        </article>
      );
    case 'quote':
      return <Quote row={row} />;
    case 'question':
      return row.status === 'open' && member === undefined ? (
        <QuestionForm row={row} />
      ) : (
        <SettledQuestion row={row} />
      );
    case 'shell':
      return <ShellCard row={row} />;
    case 'thought':
      return <Thought row={row} isStreaming={isStreaming} />;
    case 'plan':
      return <Plan row={row} />;
    case 'tool':
      if (!row.approval || row.approval.settlement) {
        return <ToolCard row={row} folder={folder} />;
      }
      return member === undefined ? (
        <PermissionPrompt approval={row.approval} subject={row.subject} folder={folder} />
      ) : (
        <MembersRequest approval={row.approval} member={member} folder={folder} />
      );
    case 'rewind':
      return <RewindNote row={row} />;
    case 'notice':
      return (
        <div className="line muted" role="note">
          <Icon name="info" />
          <span className="grow">{row.text}</span>
        </div>
      );
    case 'draft':
      return <DraftNote row={row} />;
    case 'ending':
      return (
        <>
          <StaleFlags row={row} scope={scope} />
          <Ending row={row} scope={scope} mayRetry={mayRetry} isWordless={isWordless} />
        </>
      );
  }
});
