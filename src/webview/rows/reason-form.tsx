import { type ReactNode } from 'react';
import type { Approval } from '../../ledger/folds/rows';
import { Button } from '../components/controls';
import { TextField } from '../components/text-field';
import { request } from '../state/panel';
import { useKept } from './use-kept';

interface Props {
  approval: Approval;
  takesFocus: boolean;
  onCancel: () => void;
}

/** "Deny and say why": a denial with words for the agent. */
export function ReasonForm({ approval, takesFocus, onCancel }: Props): ReactNode {
  const [text, setText] = useKept(`${approval.id} reason`, '');

  function deny(): void {
    const { id, scope } = approval;
    const reason = text.trim() || undefined;
    request({ type: 'settle', scope, approval: id, decision: 'deny', reason });
  }

  return (
    <div className="form" role="group" aria-label="Deny and say why">
      <h4>Deny and say why</h4>
      <TextField
        label="Reason"
        placeholder="What should the agent do instead?"
        value={text}
        takesFocus={takesFocus}
        onChange={setText}
        onEnter={deny}
        onEscape={onCancel}
      />
      <div className="actions">
        <Button isPrimary onClick={deny}>
          Deny and send
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </div>
  );
}
