import {
  useId,
  useLayoutEffect,
  useState,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  type SyntheticEvent,
} from 'react';
import { isComposing } from '../components/keys';
import { attempt } from '../state/panel';
import { OptionList, optionId, stepped } from './option-list';
import { suggest, type Sources, type Suggestion } from './suggestions';
import { triggerAt, type Trigger } from './syntax';
import { useSuggestions } from './use-suggestions';

interface Props {
  boxRef: RefObject<HTMLTextAreaElement | null>;
  text: string;
  placeholder: string;
  describedBy?: string;
  sources: Sources;
  onEdit: (text: string) => void;
  onEnter: () => void;
}

/** The text of the draft, and the list that `@` and `/` open above it. */
export function MessageBox(props: Props): ReactNode {
  const { boxRef, text, placeholder, describedBy, sources, onEdit, onEnter } = props;
  const listId = useId();
  // Set by typing alone, so that a restored draft or a click in an old word opens no list.
  const [typed, setTyped] = useState<{ text: string; trigger: Trigger }>();
  const trigger = typed?.text === text ? typed.trigger : undefined;
  const { options, isCurrent, active, setActive } = useSuggestions(trigger, sources);
  const isListed = options.length > 0;

  // The box is uncontrolled, since every write to it empties its undo history.
  useLayoutEffect(() => {
    if (boxRef.current && boxRef.current.value !== text) {
      boxRef.current.value = text;
    }
  }, [boxRef, text]);

  function onInput({ currentTarget: box }: SyntheticEvent<HTMLTextAreaElement>): void {
    const next = triggerAt(box.value, box.selectionEnd);
    setTyped(next && { text: box.value, trigger: next });
    onEdit(box.value);
  }

  function onSelect({ currentTarget: box }: SyntheticEvent<HTMLTextAreaElement>): void {
    if (box.value === typed?.text && box.selectionEnd !== typed.trigger.end) {
      setTyped(undefined);
    }
  }

  function choose(suggestion: Suggestion): void {
    if (boxRef.current && trigger) {
      setTyped(undefined);
      suggestion.apply(boxRef.current, trigger);
    }
  }

  /** A quick typist's key must act on the list for what was typed, which may not be here yet. */
  async function accept(word: Trigger, otherwise?: () => void): Promise<void> {
    const suggestion = isCurrent ? options[active] : (await suggest(word, sources))[0];
    if (boxRef.current?.value !== text) {
      return;
    }
    if (suggestion) {
      choose(suggestion);
    } else {
      otherwise?.();
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.shiftKey) {
      return;
    }
    const next = stepped(event.key, active, options.length);
    if (next !== undefined) {
      setActive(next);
    } else if (event.key === 'Escape' && trigger) {
      setTyped(undefined);
    } else if (event.key === 'Tab' && trigger && isListed) {
      attempt(accept(trigger));
    } else if (event.key !== 'Enter') {
      return;
    } else if (trigger) {
      attempt(accept(trigger, onEnter));
    } else if (!event.repeat) {
      // A held Enter that chose a suggestion must not go on to send it.
      onEnter();
    }
    event.preventDefault();
  }

  const isMention = trigger?.sign === '@';
  const hasNoMention = isMention && isCurrent && !isListed;
  return (
    <>
      {isListed && (
        <div className="composer-popup">
          <OptionList
            id={listId}
            label={isMention ? 'Files, folders and problems' : 'Commands and prompts'}
            options={options}
            active={active}
            onChoose={choose}
          />
        </div>
      )}
      <div aria-live="polite">
        {hasNoMention && (
          <p className="composer-popup popup-note">Nothing in the folder matches.</p>
        )}
      </div>
      <textarea
        ref={boxRef}
        className="message-box"
        aria-label="Message"
        aria-describedby={describedBy}
        aria-autocomplete="list"
        aria-controls={isListed ? listId : undefined}
        aria-activedescendant={isListed ? optionId(listId, active) : undefined}
        placeholder={placeholder}
        rows={1}
        onInput={onInput}
        onSelect={onSelect}
        onKeyDown={onKeyDown}
        onBlur={() => setTyped(undefined)}
      />
    </>
  );
}
