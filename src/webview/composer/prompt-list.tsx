import { useEffect, useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Icon } from '../components/controls';
import { isComposing } from '../components/keys';
import type { Library, Prompt } from '../protocol/writing';
import { ask } from '../state/host';
import { attempt, request } from '../state/panel';
import { matching } from './matching';
import { OptionList, optionId, stepped, type Option } from './option-list';
import { promptOption } from './prompts';

interface Props {
  scope: string;
  onChoose: (prompt: Prompt) => void;
  /** `returnsFocus` is false when the user has put the focus elsewhere. */
  onClose: (returnsFocus: boolean) => void;
}

type PromptOption = Option & { prompt?: Prompt };

const MANAGE: PromptOption = { icon: 'gear', label: 'Manage Prompts...' };

/** The searchable list behind Insert Prompt. */
export function PromptList({ scope, onChoose, onClose }: Props): ReactNode {
  const id = useId();
  const [library, setLibrary] = useState<Library>();
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const found = matching(query, library?.prompts ?? [], (prompt) => prompt);
  const options = [...found.map((prompt) => ({ ...promptOption(prompt), prompt })), MANAGE];

  useEffect(() => attempt(ask({ type: 'listPrompts', scope }).then(setLibrary)), [scope]);

  function choose({ prompt }: PromptOption): void {
    onClose(true);
    if (prompt) {
      onChoose(prompt);
    } else {
      request({ type: 'managePrompts', scope });
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) {
      return;
    }
    const next = stepped(event.key, active, options.length);
    if (next !== undefined) {
      setActive(next);
    } else if (event.key === 'Enter') {
      // The Enter that opened the list may still be held down.
      if (library && !event.repeat) {
        choose(options[active] ?? MANAGE);
      }
    } else if (event.key === 'Escape' || event.key === 'Tab') {
      onClose(true);
    } else {
      return;
    }
    event.preventDefault();
  }

  return (
    <div className="composer-popup" role="dialog" aria-label="Insert Prompt">
      <input
        className="prompt-search"
        role="combobox"
        aria-label="Search prompts"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={optionId(id, active)}
        placeholder="Search prompts"
        autoFocus
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
        onBlur={() => onClose(false)}
      />
      <div aria-live="polite">
        {library && found.length === 0 && (
          <p className="popup-note">
            {library.prompts.length === 0 ? 'You have no saved prompts.' : 'No prompt matches.'}
          </p>
        )}
        {library?.problems.map((problem) => (
          <p key={problem} className="popup-note line small">
            <Icon name="warning" />
            {problem}
          </p>
        ))}
      </div>
      <OptionList id={id} label="Prompts" options={options} active={active} onChoose={choose} />
    </div>
  );
}
