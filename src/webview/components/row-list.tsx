import type { ReactNode } from 'react';
import type { Row } from '../../ledger/folds/rows';
import type { ConversationScreen } from '../protocol';
import { PermissionPrompt } from '../rows/permission-prompt';
import { RowView } from '../rows/row-view';
import { attempt, loadEarlier, transcriptStore } from '../state/panel';
import { useStore } from '../state/store';
import { LinkButton } from './controls';
import { Placeholder } from './placeholder';

interface Props {
  screen: ConversationScreen;
  onLoadEarlier: () => void;
}

export function RowList({ screen, onLoadEarlier }: Props): ReactNode {
  const { conversation, folder, agentName } = screen;
  const transcript = useStore(transcriptStore);
  if (transcript?.scope !== conversation.scope) {
    return null;
  }
  const { rows } = transcript;
  const { state } = conversation.agent;
  if (rows.length === 0 && (state === 'ready' || state === 'stopped')) {
    return (
      <Placeholder icon="comment-discussion" title={agentName}>
        <p>Ask about this folder, or describe a change. Your permission rules judge each call.</p>
      </Placeholder>
    );
  }

  const latest = rows.findLast((row) => row.kind !== 'message' || !row.isQueued);
  // An obstacle has its own card, with its own Retry.
  const mayRetry = !conversation.hasTurn && state !== 'blocked' && state !== 'starting';
  // An open request must be in reach even when its row is on an earlier page.
  const unloadedApprovals = transcript.earlierThan
    ? screen.approvals.filter(({ id }) => !rows.some(asksFor(id)))
    : [];
  return (
    <>
      {transcript.earlierThan && (
        <div className="earlier">
          <LinkButton
            onClick={() => {
              onLoadEarlier();
              attempt(loadEarlier(transcript));
            }}
          >
            Show earlier messages
          </LinkButton>
        </div>
      )}
      <div
        className="rows"
        role="log"
        aria-label="Conversation"
        aria-busy={conversation.activity === 'working'}
      >
        {rows.map((row) => (
          <RowView
            key={row.id}
            row={row}
            scope={conversation.scope}
            folder={folder}
            isStreaming={row === latest && conversation.hasTurn}
            mayRetry={row === latest && mayRetry}
          />
        ))}
        {unloadedApprovals.map((approval) => (
          <PermissionPrompt key={approval.id} approval={approval} folder={folder} />
        ))}
      </div>
    </>
  );
}

function asksFor(approval: string): (row: Row) => boolean {
  return (row) => row.kind === 'tool' && row.approval?.id === approval;
}
