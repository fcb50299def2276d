import type { ReactNode } from 'react';
import type { Approval } from '../../ledger/folds/rows';
import { Card } from '../components/card';
import { RequestedCall } from './requested-call';

interface Props {
  approval: Approval;
  member: string;
  folder: string;
}

/** An open request on another member's machine, where alone it can be answered. */
export function MembersRequest({ approval, member, folder }: Props): ReactNode {
  return (
    <Card icon="shield" title={`Waiting for ${member}’s approval`}>
      <RequestedCall approval={approval} folder={folder} />
    </Card>
  );
}
