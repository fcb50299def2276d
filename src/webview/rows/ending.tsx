import type { ReactNode } from 'react';
import { counted } from '../../common/counted';
import type { EndingRow } from '../../ledger/folds/rows';
import { Button, Icon } from '../components/controls';
import { useMember } from '../state/member';
import { request } from '../state/panel';
import { AttributionLine } from './attribution-line';
import { Checkpoints } from './checkpoints';
import { TurnActions } from './row-actions';

interface Props {
  row: EndingRow;
  scope: string;
  mayRetry: boolean;
  isWordless: boolean;
}

const LOOKS: Record<EndingRow['outcome'], { icon: string; title: string }> = {
  replied: { icon: 'warning', title: 'Cut short' },
  stopped: { icon: 'stop-circle', title: 'Stopped' },
  failed: { icon: 'error', title: 'Failed' },
  interrupted: { icon: 'debug-disconnect', title: 'Interrupted' },
};

const INTERRUPTED = 'Quipu closed or restarted during this turn.';

export function Ending(props: Props): ReactNode {
  const member = useMember();
  const { row, scope, isWordless } = props;
  return (
    <>
      <Outcome {...props} />
      {row.fileCount !== undefined && member === undefined && (
        <div className="actions review-changes">
          <Button onClick={() => request({ type: 'reviewChanges', scope, turn: row.turn })}>
            Review changes ({counted(row.fileCount, 'file')})
          </Button>
        </div>
      )}
      {row.attribution && (
        <AttributionLine
          row={row}
          attribution={row.attribution}
          scope={scope}
          isWordless={isWordless}
        />
      )}
      {row.checkpoints && <Checkpoints names={row.checkpoints} scope={scope} />}
    </>
  );
}

/** How a turn ended. One that simply finished needs no words. */
function Outcome({ row, scope, mayRetry }: Props): ReactNode {
  const member = useMember();
  const { outcome } = row;
  const detail = row.detail ?? (outcome === 'interrupted' ? INTERRUPTED : undefined);
  if (outcome === 'replied' && !detail) {
    return null;
  }
  const { icon, title } = LOOKS[outcome];
  return (
    <div className={`ending line ${outcome}`} role="note" aria-label={title}>
      <Icon name={icon} />
      <div className="grow">
        <strong>{title}</strong>
        {detail && <p>{detail}</p>}
        {outcome === 'failed' && mayRetry && member === undefined && (
          <Button onClick={() => request({ type: 'retry', scope })}>Retry</Button>
        )}
        {row.isUnsent && !row.isRewound && member === undefined && (
          <Button onClick={() => request({ type: 'sendAgain', scope, turn: row.turn })}>
            Send Again
          </Button>
        )}
      </div>
      {!row.attribution && <TurnActions row={row} />}
    </div>
  );
}
