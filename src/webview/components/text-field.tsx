import type { AriaAttributes, KeyboardEvent, ReactNode } from 'react';
import { isComposing } from './keys';

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  isCode?: boolean;
  takesFocus?: boolean;
  /** What a form says about the field, such as that it is invalid. */
  aria?: AriaAttributes;
  onChange: (value: string) => void;
  onEnter: () => void;
  onEscape?: () => void;
}

/** A field that wraps and grows, so that all of its text shows in a narrow panel. */
export function TextField(props: Props): ReactNode {
  const { label, value, placeholder, isCode, takesFocus, aria, onChange, onEnter, onEscape } =
    props;

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) {
      return;
    }
    if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      // The Enter that opened the field may still be held down.
      if (!event.repeat) {
        onEnter();
      }
    } else if (event.key === 'Escape') {
      onEscape?.();
    }
  }

  return (
    <textarea
      className={isCode ? 'field code' : 'field'}
      aria-label={label}
      {...aria}
      placeholder={placeholder}
      rows={1}
      spellCheck={!isCode}
      autoFocus={takesFocus}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={onKeyDown}
    />
  );
}
