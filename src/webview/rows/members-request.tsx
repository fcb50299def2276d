import type { ReactNode } from 'react';
import { nameGuest } from '../../ledger/folds/guest-words';
import type { Approval } from '../../ledger/folds/rows';
import { Card } from '../components/card';
import { Icon } from '../components/controls';
import { CallDetails } from './call-details';

interface Props {
  approval: Approval;
  member: string;
  folder: string;
}

/** An open request on another member's machine, where alone it can be answered. */
export function MembersRequest({ approval, member, folder }: Props): ReactNode {
  const { id, call, guest } = approval;
  return (
    <Card icon="shield" title={`Waiting for ${member}’s approval`}>
      {guest && (
        <p className="line small">
          <Icon name="person" />
          On behalf of {nameGuest(guest)}
        </p>
      )}
      <CallDetails
        id={id}
        call={call}
        diffs={call.kind === 'edit' ? call.diffs : []}
        folder={folder}
      />
    </Card>
  );
}
