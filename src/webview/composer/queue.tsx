import { useEffect, useRef, useState, type ReactNode } from 'react';
import { messageOf } from '../../common/errors';
import { nameAttachment } from '../../ledger/folds/attachment-name';
import { describeSender } from '../../ledger/folds/guest-words';
import type { QueuedMessage } from '../../room/views';
import { Button, Icon, IconButton } from '../components/controls';
import { TextField } from '../components/text-field';
import type { ConversationScreen } from '../protocol';
import { senderIcon } from '../rows/sender-icon';
import { draftOf } from '../state/draft';
import { ask } from '../state/host';
import { errorStore, request } from '../state/panel';

interface Props {
  screen: ConversationScreen;
  /** Called when the control that had the focus goes away. */
  onDone: () => void;
}

/** The messages that wait for their turn. */
export function Queue({ screen, onDone }: Props): ReactNode {
  const { queue } = screen.conversation;
  const { host } = screen;
  const isHeld = screen.approvals.length + screen.questions.length > 0 || !!host?.waitsFor;
  const answerer = host ? `${host.name} answers` : 'you answer';
  return (
    <section className="queue" aria-label="Queue" hidden={queue.length === 0}>
      <p className="line small muted" aria-live="polite">
        <Icon name={isHeld ? 'debug-pause' : 'history'} />
        {queue.length} queued{isHeld && `, held until ${answerer} the request`}
      </p>
      <ol>
        {queue.map((message) => (
          <Entry key={message.turn} message={message} screen={screen} onDone={onDone} />
        ))}
      </ol>
    </section>
  );
}

function Entry({ message, screen, onDone }: Props & { message: QueuedMessage }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const { scope } = screen.conversation;
  const names = message.attachments.map((each) => nameAttachment(each, screen.folder)).join(', ');
  const sender = describeSender(message, screen.host?.name);

  function close(): void {
    setEditing(false);
    onDone();
  }

  function drop(): void {
    request({ type: 'dropQueued', scope, turn: message.turn });
    onDone();
  }

  if (isEditing) {
    return <Editor scope={scope} message={message} onClose={close} />;
  }
  return (
    <li>
      {sender && (
        <Icon name={senderIcon(message, !message.speaker && !!screen.host)} label={sender} />
      )}
      <span className="queued-text" title={message.text}>
        {message.speaker && <bdi className="muted">{message.speaker.name}: </bdi>}
        {message.text || names}
      </span>
      {names && <Icon name="attach" label={`With ${names}`} />}
      {!message.speaker && !screen.host && (
        <IconButton icon="edit" label="Edit queued message" onClick={() => setEditing(true)} />
      )}
      {!screen.host && <IconButton icon="close" label="Drop queued message" onClick={drop} />}
    </li>
  );
}

interface EditorProps {
  scope: string;
  message: QueuedMessage;
  onClose: () => void;
}

function Editor({ scope, message, onClose }: EditorProps): ReactNode {
  const [text, setText] = useState(message.text);
  const unsaved = useRef<string>(undefined);

  // The message can leave the queue, and take this editor with it, in the middle of a word.
  useEffect(
    () => () => {
      if (unsaved.current) {
        giveBack(scope, unsaved.current, 'The edit was not saved in time.');
      }
    },
    [scope],
  );

  function change(next: string): void {
    setText(next);
    unsaved.current = next === message.text ? undefined : next;
  }

  function close(): void {
    unsaved.current = undefined;
    onClose();
  }

  function save(): void {
    if (text.trim() === '' && message.attachments.length === 0) {
      errorStore.set('The message is empty. Drop it instead.');
      return;
    }
    errorStore.set(undefined);
    if (text !== message.text) {
      ask({ type: 'editQueued', scope, turn: message.turn, text }).catch((error: unknown) =>
        giveBack(scope, text, messageOf(error)),
      );
    }
    close();
  }

  return (
    <li ref={moveCaretToEnd} className="queued-editor">
      <TextField
        label="Queued message"
        value={text}
        takesFocus
        onChange={change}
        onEnter={save}
        onEscape={close}
      />
      <Button isPrimary onClick={save}>
        Save
      </Button>
      <Button onClick={close}>Cancel</Button>
    </li>
  );
}

function moveCaretToEnd(item: HTMLElement | null): void {
  const field = item?.querySelector('textarea');
  field?.setSelectionRange(field.value.length, field.value.length);
}

function giveBack(scope: string, text: string, cause: string): void {
  draftOf(scope).takeBack(text);
  errorStore.set(`${cause} Your text is in the message box.`);
}
