import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { Icon } from '../components/controls';

export interface Option {
  icon: string;
  label: string;
  detail?: string;
}

interface Props<Each extends Option> {
  id: string;
  label: string;
  options: Each[];
  active: number;
  onChoose: (option: Each) => void;
  /** Given when the list itself holds the focus, rather than a text field that steers it. */
  onKeyDown?: (event: KeyboardEvent) => void;
}

export function OptionList<Each extends Option>(props: Props<Each>): ReactNode {
  const { id, label, options, active, onChoose, onKeyDown } = props;
  const list = useRef<HTMLUListElement>(null);
  const holdsFocus = onKeyDown !== undefined;

  useEffect(() => {
    if (holdsFocus) {
      list.current?.focus();
    }
  }, [holdsFocus]);

  useEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: 'nearest' });
  }, [active, options.length]);

  return (
    <ul
      ref={list}
      id={id}
      className="option-list"
      role="listbox"
      aria-label={label}
      aria-activedescendant={holdsFocus ? optionId(id, active) : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      // A click must leave the focus, and so the caret, where it is.
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((option, index) => (
        <li
          key={index}
          id={optionId(id, index)}
          role="option"
          aria-selected={index === active}
          onClick={() => onChoose(option)}
        >
          <Icon name={option.icon} />
          <span className="option-label">{option.label}</span>{' '}
          {option.detail && (
            <span className="option-detail" title={option.detail}>
              {option.detail}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

export function optionId(list: string, index: number): string {
  return `${list}-${index}`;
}

/** Where Up or Down leads in a list that wraps around. Nothing for any other key. */
export function stepped(key: string, active: number, count: number): number | undefined {
  if (count === 0 || (key !== 'ArrowDown' && key !== 'ArrowUp')) {
    return undefined;
  }
  return (active + (key === 'ArrowDown' ? 1 : count - 1)) % count;
}
