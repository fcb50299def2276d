import { useRef, useState, type ReactNode } from 'react';
import type { Call } from '../../ledger/call';
import type { Approval } from '../../ledger/folds/rows';
import { Card } from '../components/card';
import { Button, LinkButton } from '../components/controls';
import { request } from '../state/panel';
import { ReasonForm } from './reason-form';
import { RememberForm } from './remember-form';
import { RequestedCall } from './requested-call';
import { Ruling } from './ruling';
import { useKept } from './use-kept';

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
  /** The part of the call that the rule asks about. */
  subject?: string;
  folder: string;
}

export function PermissionPrompt({ approval, subject, folder }: Props): ReactNode {
  const { id, scope, call, rule, proposals } = approval;
  const [form, setForm] = useKept<'remember' | 'reason' | undefined>(`${id} form`, undefined);
  // A form that is only scrolled back into view must leave the focus where it is.
  const [isJustOpened, setJustOpened] = useState(false);
  // The list focuses the card and not a button, so that a stray key decides nothing.
  const card = useRef<HTMLElement>(null);

  function settle(decision: 'allow' | 'deny'): void {
    request({ type: 'settle', scope, approval: id, decision });
  }

  function openForm(name: typeof form): void {
    setForm(name);
    setJustOpened(true);
  }

  function closeForm(): void {
    setForm(undefined);
    card.current?.focus();
  }

  return (
    <Card ref={card} icon="shield" tone="attention" title={QUESTIONS[call.kind]}>
      <RequestedCall approval={approval} folder={folder} />
      {rule && <Ruling call={call} rule={rule} subject={subject} folder={folder} />}
      {form === 'remember' && (
        <RememberForm approval={approval} takesFocus={isJustOpened} onCancel={closeForm} />
      )}
      {form === 'reason' && (
        <ReasonForm approval={approval} takesFocus={isJustOpened} onCancel={closeForm} />
      )}
      {form === undefined && (
        <div className="answers">
          <div className="actions">
            <Button isPrimary onClick={() => settle('allow')}>
              Allow
            </Button>
            <Button onClick={() => settle('deny')}>Deny</Button>
          </div>
          <div className="other-answers">
            {proposals.length > 0 && (
              <LinkButton onClick={() => openForm('remember')}>Always allow…</LinkButton>
            )}
            <LinkButton onClick={() => openForm('reason')}>Deny and say why</LinkButton>
          </div>
        </div>
      )}
    </Card>
  );
}
