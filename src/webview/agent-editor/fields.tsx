import { useId, type ReactNode } from 'react';
import { Icon } from '../components/controls';
import type { Note } from '../protocol/agent-editor';

interface FieldProps {
  label: string;
  /** What the host says of the value. It takes the place of `hint`. */
  note?: Note;
  hint?: string;
  /** A button beside the control. */
  action?: ReactNode;
}

interface TextProps extends FieldProps {
  value: string;
  placeholder?: string;
  isCode?: boolean;
  isRequired?: boolean;
  takesFocus?: boolean;
  onChange: (value: string) => void;
}

interface ListProps<Value> extends FieldProps {
  value: Value;
  choices: readonly { value: Value; label: string }[];
  onChange: (value: Value) => void;
}

/** What ties a control to its label and its note. */
interface Ties {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

export function TextInput(props: TextProps): ReactNode {
  const { value, placeholder, isCode, isRequired, takesFocus, onChange } = props;
  return (
    <Field {...props}>
      {(ties) => (
        <input
          {...ties}
          type="text"
          className={isCode ? 'field code' : 'field'}
          value={value}
          placeholder={placeholder}
          aria-required={isRequired}
          autoComplete="off"
          autoFocus={takesFocus}
          spellCheck={false}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function TextArea(props: TextProps): ReactNode {
  const { value, placeholder, onChange } = props;
  return (
    <Field {...props}>
      {(ties) => (
        <textarea
          {...ties}
          className="field"
          value={value}
          placeholder={placeholder}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function List<Value extends string>(props: ListProps<Value>): ReactNode {
  const { value, choices, onChange } = props;
  return (
    <Field {...props}>
      {(ties) => (
        <span className="select">
          <select
            {...ties}
            className="field"
            value={value}
            onChange={(event) => onChange(event.target.value as Value)}
          >
            {choices.map((choice) => (
              <option key={choice.value} value={choice.value}>
                {choice.label}
              </option>
            ))}
          </select>
          <Icon name="chevron-down" />
        </span>
      )}
    </Field>
  );
}

export function NoteLine({ level, text }: Note): ReactNode {
  return (
    <p className={`line note ${level}`}>
      {level !== 'hint' && <Icon name={level === 'fault' ? 'error' : 'warning'} />}
      <span className="grow">{text}</span>
    </p>
  );
}

function Field(props: FieldProps & { children: (ties: Ties) => ReactNode }): ReactNode {
  const { label, hint, action, children } = props;
  const note = props.note ?? (hint ? { level: 'hint', text: hint } : undefined);
  const id = useId();
  const noteId = useId();
  return (
    <div className="labelled">
      <label htmlFor={id}>{label}</label>
      <div className="control">
        {children({ id, 'aria-describedby': noteId, 'aria-invalid': note?.level === 'fault' })}
        {action}
      </div>
      {/* A fault is announced beside the primary button, and a warning only here. */}
      <div id={noteId}>
        <div aria-live="polite">{note?.level === 'warning' && <NoteLine {...note} />}</div>
        {note && note.level !== 'warning' && <NoteLine {...note} />}
      </div>
    </div>
  );
}
