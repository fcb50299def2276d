import { useEffect, useRef, type ReactNode } from 'react';
import type { Call } from '../../ledger/call';
import type { Approval } from '../../ledger/folds/rows';
import { Card } from '../components/card';
import { Button } from '../components/controls';
import { focusStore, request } from '../state/panel';
import { useStore } from '../state/store';
import { CallDetails } from './call-details';

const QUESTIONS: Record<Call['kind'], string> = {
  shell: 'Run this command?',
  edit: 'Make this edit?',
  read: 'Read these files?',
  search: 'Run this search?',
  fetch: 'Fetch this address?',
  internal: 'Use this tool?',
  other: 'Use this tool?',
};

interface Props {
  approval: Approval;
  folder: string;
}

export function PermissionPrompt({ approval, folder }: Props): ReactNode {
  const { id, scope, call } = approval;
  const card = useRef<HTMLElement>(null);
  const focus = useStore(focusStore);

  // The card takes the focus and not a button, so that a stray key decides nothing.
  useEffect(() => {
    if (focus?.kind === 'approval' && focus.approval === id) {
      card.current?.focus();
      focusStore.set(undefined);
    }
  }, [focus, id]);

  function settle(decision: 'allow' | 'deny'): void {
    request({ type: 'settle', scope, approval: id, decision });
  }

  return (
    <Card ref={card} icon="shield" tone="attention" title={QUESTIONS[call.kind]}>
      <CallDetails call={call} diffs={call.kind === 'edit' ? call.diffs : []} folder={folder} />
      <div className="actions">
        <Button isPrimary onClick={() => settle('allow')}>
          Allow
        </Button>
        <Button onClick={() => settle('deny')}>Deny</Button>
      </div>
    </Card>
  );
}
