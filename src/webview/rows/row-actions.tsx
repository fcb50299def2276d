// The buttons that show on hover and focus. Styles alone do that, so scrolling renders none again.
import { memo, type ReactNode } from 'react';
import { isTurn } from '../../ledger/artifacts';
import type { EndingRow, MessageRow } from '../../ledger/folds/rows';
import { IconButton } from '../components/controls';
import type { Wish } from '../protocol/rewind';
import { attempt, request } from '../state/panel';
import { goBack, useCanRewind } from '../state/rewind';
import { currentScope } from './current-scope';

export function MessageActions({
  row,
  onEdit,
}: {
  row: MessageRow;
  onEdit: () => void;
}): ReactNode {
  const isOwn = row.from === undefined;
  return (
    <Actions isLive={!row.isRewound}>
      <RewindButton row={row.id} text={isOwn ? row.text : undefined} />
      {isOwn && isTurn(row.id) && (
        <IconButton icon="edit" label="Edit and resend" onClick={onEdit} />
      )}
    </Actions>
  );
}

/** Takes only the id, since the row itself changes with each word that streams in. */
export const ReplyActions = memo(function ReplyActions({ id }: { id: string }): ReactNode {
  return (
    <Actions isLive>
      <RewindButton row={id} />
    </Actions>
  );
});

export function TurnActions({ row }: { row: EndingRow }): ReactNode {
  const { turn } = row;
  return (
    <Actions isLive={!row.isRewound && !row.isUnsent}>
      <IconButton
        icon="refresh"
        label="Retry this turn"
        onClick={() => wishFor({ kind: 'retry', turn })}
      />
      <IconButton
        icon="bookmark"
        label="Set checkpoint"
        onClick={() => request({ type: 'setCheckpoint', scope: currentScope(), turn })}
      />
    </Actions>
  );
}

export function wishFor(wish: Wish): void {
  attempt(goBack(currentScope(), wish));
}

function RewindButton({ row, text }: { row: string; text?: string }): ReactNode {
  return (
    <IconButton
      icon="discard"
      label="Rewind to before this"
      onClick={() => wishFor({ kind: 'before', row, text })}
    />
  );
}

function Actions({ isLive, children }: { isLive: boolean; children: ReactNode }): ReactNode {
  return useCanRewind() && isLive && <div className="row-actions">{children}</div>;
}
