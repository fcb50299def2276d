import type { ReactNode } from 'react';
import type { RewindRow } from '../../ledger/folds/rows';
import { Icon, LinkButton } from '../components/controls';
import { useCanRewind } from '../state/rewind';
import { wishFor } from './row-actions';

export function RewindNote({ row }: { row: RewindRow }): ReactNode {
  const { id, text, movesConversation, canBringBack } = row;
  const canRewind = useCanRewind();

  function bringBack(): void {
    wishFor({ kind: 'bringBack', rewind: id, isFilesOnly: !movesConversation });
  }

  return (
    <div className="rewind-note line" role="note" aria-label="Rewind">
      <Icon name="history" />
      <span className="grow">
        {text}{' '}
        {canRewind && canBringBack && <LinkButton onClick={bringBack}>Bring back</LinkButton>}
      </span>
    </div>
  );
}
