import { useId, type AriaAttributes, type ReactNode } from 'react';
import type { Field } from '../../../ledger/question';
import { LinkButton } from '../../components/controls';
import { TextField } from '../../components/text-field';
import type { Entry } from '../../../ledger/folds/question-entries';

interface Props {
  field: Field;
  entry: Entry;
  fault?: string;
  onChange: (entry: Entry) => void;
  onSubmit: () => void;
}

export function FieldView(props: Props): ReactNode {
  const { field, fault } = props;
  const id = useId();
  const aria: AriaAttributes = {
    'aria-describedby': `${id}-description ${id}-fault`,
    'aria-invalid': fault !== undefined,
  };
  return (
    <div className={fault ? 'question-field invalid' : 'question-field'}>
      {field.type !== 'boolean' && (
        <p>
          <strong>{field.title}</strong>
          {!field.isRequired && <span className="muted"> (optional)</span>}
        </p>
      )}
      {field.type === 'boolean' && <Control {...props} aria={aria} />}
      {field.description && (
        <p id={`${id}-description`} className="muted small">
          {field.description}
        </p>
      )}
      {field.type !== 'boolean' && <Control {...props} aria={aria} />}
      {fault && (
        <p id={`${id}-fault`} className="fault small">
          {field.title} {fault}.
        </p>
      )}
    </div>
  );
}

type ControlProps = Props & { aria: AriaAttributes };

function Control(props: ControlProps): ReactNode {
  const { field, entry, aria, onChange, onSubmit } = props;
  switch (field.type) {
    case 'boolean':
      return (
        <label className="option">
          <input
            type="checkbox"
            checked={entry === true}
            {...aria}
            onChange={() => onChange(!entry)}
          />
          {field.title}
        </label>
      );
    case 'choice':
    case 'choices':
      return <Options {...props} field={field} />;
    case 'text':
    case 'number':
    case 'integer':
      return (
        <TextField
          label={field.title}
          value={String(entry)}
          placeholder={field.type === 'text' ? undefined : numberHint(field)}
          aria={{ ...aria, 'aria-required': field.isRequired }}
          onChange={onChange}
          onEnter={onSubmit}
        />
      );
  }
}

function Options(props: ControlProps & { field: Extract<Field, { choices: unknown }> }): ReactNode {
  const { field, entry, aria, onChange } = props;
  const name = useId();
  const isSingle = field.type === 'choice';
  const chosen = Array.isArray(entry) ? entry : [String(entry)];

  function toggled(value: string): string[] {
    return chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value];
  }

  return (
    <div
      className="options"
      role={isSingle ? 'radiogroup' : 'group'}
      aria-label={field.title}
      {...aria}
    >
      {field.choices.map(({ value, title, description }, index) => (
        <label key={index} className="option">
          <input
            type={isSingle ? 'radio' : 'checkbox'}
            name={name}
            checked={chosen.includes(value)}
            onChange={() => onChange(isSingle ? value : toggled(value))}
          />
          <span>
            {title} {description && <span className="step-detail">{description}</span>}
          </span>
        </label>
      ))}
      {isSingle && !field.isRequired && entry !== '' && (
        <LinkButton onClick={() => onChange('')}>Clear choice</LinkButton>
      )}
    </div>
  );
}

function numberHint({
  type,
  least,
  most,
}: {
  type: string;
  least?: number;
  most?: number;
}): string {
  const bounds = [least !== undefined && `from ${least}`, most !== undefined && `up to ${most}`];
  return [type === 'integer' ? 'A whole number' : 'A number', ...bounds].filter(Boolean).join(' ');
}
