import { useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Picker } from '../../room/views';
import { Icon } from '../components/controls';
import { request } from '../state/panel';
import { OptionList, stepped } from './option-list';

/** One of the agent's settings: a button that names the choice, and opens the list of all. */
export function PickerButton({ scope, picker }: { scope: string; picker: Picker }): ReactNode {
  const { name, current, choices } = picker;
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const [active, setActive] = useState<number>();
  const isOpen = active !== undefined;
  const currentIndex = choices.findIndex((choice) => choice.value === current);
  const currentName = choices[currentIndex]?.name ?? current;
  const options = choices.map(({ value, name: label, description: detail }) => ({
    icon: value === current ? 'check' : 'blank',
    label,
    detail,
    value,
  }));

  function close(): void {
    setActive(undefined);
    button.current?.focus();
  }

  function choose({ value } = { value: current }): void {
    close();
    if (value !== current) {
      request({ type: 'choose', scope, picker: picker.id, value });
    }
  }

  function onKeyDown(event: KeyboardEvent, from: number): void {
    const next = stepped(event.key, from, options.length) ?? jumped(event.key, from, choices);
    if (event.key === 'Enter' || event.key === ' ') {
      if (!event.repeat) {
        choose(options[from]);
      }
    } else if (event.key === 'Escape') {
      close();
    } else if (next !== undefined) {
      setActive(next);
    } else {
      return;
    }
    event.preventDefault();
  }

  return (
    <div
      className="picker"
      onBlur={({ currentTarget, relatedTarget }) => {
        if (!currentTarget.contains(relatedTarget)) {
          setActive(undefined);
        }
      }}
    >
      <button
        ref={button}
        type="button"
        aria-label={`${name}: ${currentName}`}
        title={`${name}: ${currentName}`}
        aria-haspopup="listbox"
        aria-expanded={isOpen}
        onClick={() => setActive(isOpen ? undefined : Math.max(currentIndex, 0))}
      >
        <span>{currentName}</span>
        <Icon name="chevron-down" />
      </button>
      {isOpen && (
        <div className="composer-popup choices-popup">
          <p className="popup-note small" aria-hidden>
            {name}
          </p>
          <OptionList
            id={id}
            label={name}
            options={options}
            active={active}
            onChoose={choose}
            onKeyDown={(event) => onKeyDown(event, active)}
          />
        </div>
      )}
    </div>
  );
}

/** Home and End lead to the ends, and a letter to the next choice that starts with it. */
function jumped(key: string, from: number, choices: Picker['choices']): number | undefined {
  if (key === 'Home' || key === 'End') {
    return key === 'Home' ? 0 : choices.length - 1;
  }
  const matches = choices.flatMap(({ name }, index) =>
    name.charAt(0).toLowerCase() === key.toLowerCase() ? [index] : [],
  );
  return matches.find((index) => index > from) ?? matches[0];
}
