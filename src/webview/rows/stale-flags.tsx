import '../styles/stale-flags.css';
import type { ReactNode } from 'react';
import type { EndingRow } from '../../ledger/folds/rows';
import { concludeFlag, introduceFlag } from '../../ledger/folds/note-words';
import { Icon, LinkButton } from '../components/controls';
import { describeTime } from '../shared/time-words';
import { visibleText } from '../shared/visible-text';
import { useDisclosure } from '../state/disclosure';
import { request } from '../state/panel';

const SHOWN_AT_FIRST = 2;

/** The ⚠️ under a reply that rests on stale notes. */
export function StaleFlags({ row, scope }: { row: EndingRow; scope: string }): ReactNode {
  const { id, staleFlags = [] } = row;
  const [isOpen, toggle] = useDisclosure(`${id}/stale`, false);
  if (staleFlags.length === 0) {
    return null;
  }
  const rest = staleFlags.length - SHOWN_AT_FIRST;
  return (
    <div className="stale-flags line" role="note" aria-label="Rests on a stale note">
      <Icon name="warning" />
      <div className="grow">
        {staleFlags.slice(0, isOpen ? undefined : SHOWN_AT_FIRST).map((flag) => (
          <p key={flag.source}>
            {introduceFlag(flag)}{' '}
            <LinkButton onClick={() => request({ type: 'showNote', scope, id: flag.source })}>
              {flag.source}
            </LinkButton>
            {visibleText(concludeFlag(flag, describeTime(flag.time)))}
          </p>
        ))}
        {rest > 0 && (
          <LinkButton isExpanded={isOpen} onClick={toggle}>
            {isOpen ? 'Show fewer' : `Show ${rest} more`}
          </LinkButton>
        )}
      </div>
    </div>
  );
}
