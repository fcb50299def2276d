import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { TimelineFilter } from '../../room/timeline/commands';
import type { Kind } from '../../room/timeline/kinds';
import type { Participant } from '../../room/timeline/views';
import { IconButton } from '../components/controls';
import { KIND_LOOKS } from './words';

interface Props {
  filter: TimelineFilter;
  participants: Participant[];
  onChange: (change: TimelineFilter) => void;
  /** What comes before the filters. */
  children: ReactNode;
}

export const TEXT_FILTER_ID = 'text-filter';
const NO_FILTER = { text: undefined, file: undefined, agent: undefined, kind: undefined };

/** A search begins when typing has paused this long. */
const PAUSE_MS = 150;

export function isFiltering({ text, file, agent, kind }: TimelineFilter): boolean {
  return [text, file, agent, kind].some(Boolean);
}

export function Filters({ filter, participants, onChange, children }: Props): ReactNode {
  const kinds = Object.entries(KIND_LOOKS).map(([id, { label }]) => ({ id, name: label }));
  return (
    <div className="filters" role="search" aria-label="Filters">
      {children}
      <Field
        id={TEXT_FILTER_ID}
        label="Text or hash"
        value={filter.text}
        onChange={(text) => onChange({ text })}
      />
      <Field label="File" value={filter.file} onChange={(file) => onChange({ file })} />
      <Choice
        label="Agent"
        options={[{ id: '', name: 'Everyone' }, ...participants]}
        value={filter.agent}
        onChange={(agent) => onChange({ agent })}
      />
      <Choice
        label="Kind"
        options={[{ id: '', name: 'All kinds' }, ...kinds]}
        value={filter.kind}
        onChange={(kind) => onChange({ kind: kind as Kind | undefined })}
      />
      <label className="check" title="Also the records that the story is complete without">
        <input
          type="checkbox"
          checked={filter.withBookkeeping ?? false}
          onChange={({ target }) => onChange({ withBookkeeping: target.checked })}
        />
        Every record
      </label>
      <IconButton
        icon="clear-all"
        label="Clear Filters"
        isDisabled={!isFiltering(filter)}
        onClick={() => onChange(NO_FILTER)}
      />
    </div>
  );
}

interface ControlProps {
  label: string;
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

function Field({ id, label, value, onChange }: ControlProps & { id?: string }): ReactNode {
  /** What has been typed and not yet handed on. */
  const [typed, setTyped] = useState<string>();

  const handOn = useEffectEvent(() => {
    onChange(typed === '' ? undefined : typed);
    setTyped(undefined);
  });

  useEffect(() => {
    const timer = typed === undefined ? undefined : setTimeout(() => handOn(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <input
      id={id}
      className="field"
      type="text"
      aria-label={label}
      placeholder={label}
      spellCheck={false}
      value={typed ?? value ?? ''}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
}

export function Choice(props: ControlProps & { options: Participant[] }): ReactNode {
  const { label, options, value = '', onChange } = props;
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value || undefined)}
    >
      {options.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}
