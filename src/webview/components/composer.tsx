import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import type { ConversationScreen } from '../protocol';
import { draftOf } from '../state/draft';
import { attempt, focusStore, request } from '../state/panel';
import { useStore } from '../state/store';
import { IconButton } from './controls';
import { isComposing } from './keys';

interface Props {
  screen: ConversationScreen;
  onSend: () => void;
}

export function Composer({ screen, onSend }: Props): ReactNode {
  const { agentName, conversation } = screen;
  const { scope, hasTurn } = conversation;
  const draft = draftOf(scope);
  const text = useStore(draft.text);
  const focus = useStore(focusStore);
  const input = useRef<HTMLTextAreaElement>(null);
  const isBlank = text.trim() === '';

  useEffect(() => {
    if (focus?.kind === 'composer') {
      input.current?.focus();
      focusStore.set(undefined);
    }
  }, [focus]);

  function send(): void {
    if (!isBlank) {
      attempt(draft.send());
      onSend();
      input.current?.focus();
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !event.shiftKey && !isComposing(event)) {
      event.preventDefault();
      send();
    }
  }

  return (
    <div className="composer">
      <textarea
        ref={input}
        aria-label="Message"
        placeholder={hasTurn ? 'Queue a message' : `Ask ${agentName}`}
        rows={1}
        value={text}
        onChange={(event) => draft.edit(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {hasTurn && (
        <IconButton
          icon="stop-circle"
          label="Stop"
          onClick={() => request({ type: 'stop', scope })}
        />
      )}
      <IconButton icon="send" label="Send" isDisabled={isBlank} onClick={send} />
    </div>
  );
}
