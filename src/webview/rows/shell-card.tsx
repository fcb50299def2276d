import type { ReactNode } from 'react';
import type { ShellRow } from '../../ledger/folds/rows';
import { Button, Icon, LinkButton } from '../components/controls';
import { ExactText } from '../components/exact-text';
import { useMember } from '../state/member';
import { request } from '../state/panel';
import { Output } from './output';

const DELIVERIES: Record<ShellRow['delivery'], string> = {
  pending: 'Goes with your next message',
  sent: 'Sent to the agent',
  discarded: 'Not sent to the agent',
};

/** A command that the owner ran with `!`. */
export function ShellCard({ row }: { row: ShellRow }): ReactNode {
  const member = useMember();
  const { id, scope, command, output, end, delivery } = row;
  const { icon, label } = statusOf(end);
  const discard = (): void => request({ type: 'discardShell', scope, shell: id });
  return (
    <div className="card shell-card" role="group" aria-label="Shell command">
      <div className="line">
        <Icon name="terminal" />
        <pre className="grow">
          <ExactText text={command} />
        </pre>
      </div>
      <Output id={id} output={output} keep="end" />
      {end?.detail && <p className="muted small">{end.detail}</p>}
      <div className="shell-foot">
        <span className="line">
          <Icon name={icon} />
          {label}
        </span>
        {end && <span className="muted">{describeDelivery(delivery, member)}</span>}
        {!end && member === undefined && <Button onClick={discard}>Cancel</Button>}
        {end && delivery === 'pending' && member === undefined && (
          <LinkButton onClick={discard}>Don’t send</LinkButton>
        )}
      </div>
    </div>
  );
}

function describeDelivery(delivery: ShellRow['delivery'], member: string | undefined): string {
  return delivery === 'pending' && member !== undefined
    ? `Goes with ${member}’s next message`
    : DELIVERIES[delivery];
}

function statusOf(end: ShellRow['end']): { icon: string; label: string } {
  switch (end?.outcome) {
    case undefined:
      return { icon: 'loading', label: 'Running' };
    case 'exited':
      return {
        icon: end.exitCode === 0 ? 'check' : 'error',
        label: end.exitCode === undefined ? 'Ended' : `Exit code ${end.exitCode}`,
      };
    case 'failed':
      return { icon: 'error', label: 'Failed' };
    case 'cancelled':
      return { icon: 'stop-circle', label: 'Cancelled' };
    case 'interrupted':
      return { icon: 'debug-disconnect', label: 'Interrupted' };
  }
}
