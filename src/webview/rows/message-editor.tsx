import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import type { MessageRow } from '../../ledger/folds/rows';
import { Button } from '../components/controls';
import { isComposing } from '../components/keys';
import { TextField } from '../components/text-field';
import { changeEdit, closeEdit, sendEdit, type Edit } from '../state/edits';
import { attempt, errorStore } from '../state/panel';
import { Attachments } from './attachments';
import { currentScope } from './current-scope';

interface Props {
  row: MessageRow;
  edit: Edit;
  folder: string;
  /** False when the row only scrolls back into the page. */
  takesFocus: boolean;
}

/** "Edit and resend", in the place of the message. */
export function MessageEditor({ row, edit, folder, takesFocus }: Props): ReactNode {
  const { id, attachments } = row;
  const editor = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const field = editor.current?.querySelector('textarea');
    field?.setSelectionRange(field.value.length, field.value.length);
  }, []);

  function send(): void {
    if (edit.text.trim() === '' && attachments.length === 0) {
      errorStore.set('The message is empty. To take it back, rewind to before it.');
    } else {
      attempt(sendEdit(currentScope(), id));
    }
  }

  function cancel(): void {
    // The field is about to go, and the keyboard would be left nowhere.
    editor.current?.closest<HTMLElement>('[data-item]')?.focus({ preventScroll: true });
    closeEdit(id);
  }

  /** Here and not in the field, so that Escape also works from the buttons. */
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !isComposing(event)) {
      cancel();
    }
  }

  return (
    <div
      ref={editor}
      className="message-editor"
      role="group"
      aria-label="Edit and resend"
      onKeyDown={onKeyDown}
    >
      <TextField
        label="Edited message"
        value={edit.text}
        takesFocus={takesFocus}
        onChange={(text) => changeEdit(id, { text })}
        onEnter={send}
      />
      {attachments.length > 0 && <Attachments id={id} attachments={attachments} folder={folder} />}
      <p className="small muted" role="status">
        {edit.isSending ? 'Not sent yet…' : 'Resending rewinds the conversation to here.'}
      </p>
      <div className="actions">
        <Button isPrimary onClick={send}>
          Resend
        </Button>
        <Button onClick={cancel}>Cancel</Button>
      </div>
    </div>
  );
}
