import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Presence } from '../../room/views';
import { IconButton } from '../components/controls';
import { isComposing } from '../components/keys';
import type { Card } from '../protocol/dashboard';
import { keep, recall } from './host';

interface Props {
  card: Card;
  /** Answers whether the room has taken it. */
  send: (text: string) => Promise<boolean>;
}

const PLACEHOLDERS: Record<Presence, string> = {
  waiting: 'Queue a message',
  working: 'Queue a message',
  error: 'Send a message',
  idle: 'Send a message',
  stopped: 'Open the agent to start it',
};

export function QuickPrompt({ card, send }: Props): ReactNode {
  const draftKey = `draft ${card.key}`;
  const [text, setText] = useState(() => recall(draftKey));
  const field = useRef<HTMLTextAreaElement>(null);
  const isEmpty = text.trim() === '';
  const isStopped = card.presence === 'stopped';

  useEffect(() => keep(draftKey, text), [draftKey, text]);

  /** Clears the field at once for the next message, and puts a failed one back ahead of that. */
  async function submit(): Promise<void> {
    field.current?.focus();
    setText('');
    if (!(await send(text))) {
      setText((next) => (next === '' ? text : `${text}\n${next}`));
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !event.shiftKey && !isComposing(event)) {
      event.preventDefault();
      if (!isEmpty) {
        void submit();
      }
    }
  }

  return (
    <div className="quick-prompt">
      {/* Not `disabled`, which would take the keyboard from one who types as the agent stops. */}
      <textarea
        ref={field}
        aria-label={`Message to ${card.name}`}
        aria-disabled={isStopped}
        readOnly={isStopped}
        placeholder={PLACEHOLDERS[card.presence]}
        rows={1}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <IconButton
        icon="send"
        label={`Send to ${card.name}`}
        isDisabled={isEmpty || isStopped}
        onClick={() => void submit()}
      />
    </div>
  );
}
