import { useState, type ReactNode } from 'react';
import { messageOf } from '../../common/errors';
import type { Approval } from '../../ledger/folds/rows';
import { Button } from '../components/controls';
import { TextField } from '../components/text-field';
import { ask } from '../state/host';
import { useKept } from './use-kept';

const REACHES = ['conversation', 'room'] as const;

interface Props {
  approval: Approval;
  takesFocus: boolean;
  onCancel: () => void;
}

/** "Always allow": the proposed rules, to edit and keep. A field that is emptied keeps nothing. */
export function RememberForm({ approval, takesFocus, onCancel }: Props): ReactNode {
  const { id, scope, proposals } = approval;
  const [texts, setTexts] = useKept(`${id} rules`, proposals);
  const [reach, setReach] = useKept<(typeof REACHES)[number]>(`${id} reach`, 'conversation');
  const [fault, setFault] = useState<string>();

  function save(): void {
    const rules = texts.map((text) => text.trim()).filter((text) => text !== '');
    if (rules.length === 0) {
      setFault('Write a rule, or cancel.');
      return;
    }
    const remember = { rules, for: reach };
    ask({ type: 'settle', scope, approval: id, decision: 'allow', remember }).catch(
      (error: unknown) => setFault(messageOf(error)),
    );
  }

  return (
    <div className="form" role="group" aria-label="Always allow">
      <h4>Always allow</h4>
      {texts.map((text, index) => (
        <TextField
          key={index}
          label={texts.length > 1 ? `Rule ${index + 1}` : 'Rule'}
          value={text}
          isCode
          takesFocus={takesFocus && index === 0}
          onChange={(edited) => {
            setTexts(texts.with(index, edited));
            setFault(undefined);
          }}
          onEnter={save}
          onEscape={onCancel}
        />
      ))}
      {fault && (
        <p className="fault small" role="alert">
          {fault}
        </p>
      )}
      <div className="choices" role="radiogroup" aria-label="Where the rule holds">
        {REACHES.map((each) => (
          <label key={each}>
            <input
              type="radio"
              name={id}
              checked={reach === each}
              onChange={() => setReach(each)}
            />
            In this {each}
          </label>
        ))}
      </div>
      <div className="actions">
        <Button isPrimary onClick={save}>
          Save and allow
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </div>
  );
}
