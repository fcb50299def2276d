import type { ReactNode } from 'react';
import { nameGuest } from '../../ledger/folds/guest-words';
import type { Approval } from '../../ledger/folds/rows';
import { Icon } from '../components/controls';
import { CallDetails } from './call-details';
import { nameTeamCall } from './team-call';

interface Props {
  approval: Approval;
  folder: string;
}

/** What an open request asks for, and on whose behalf. */
export function RequestedCall({ approval: { id, call, guest }, folder }: Props): ReactNode {
  const named = nameTeamCall(call);
  return (
    <>
      {guest && (
        <p className="line small">
          <Icon name="person" />
          On behalf of {nameGuest(guest)}
        </p>
      )}
      {named && (
        <p className="line">
          <Icon name={named.icon} />
          {named.tool}
        </p>
      )}
      <CallDetails
        id={id}
        call={call}
        diffs={call.kind === 'edit' ? call.diffs : []}
        folder={folder}
      />
    </>
  );
}
