import { useState, type ReactNode } from 'react';
import { describeSender } from '../../ledger/folds/guest-words';
import type { MessageRow, TextRow } from '../../ledger/folds/rows';
import { Icon } from '../components/controls';
import { changeEdit, useEdit } from '../state/edits';
import { useMember } from '../state/member';
import { Attachments } from './attachments';
import { MessageEditor } from './message-editor';
import { MessageActions } from './row-actions';
import { senderIcon } from './sender-icon';

const RELAYED = 'Relayed by the agent';

interface Props {
  row: MessageRow;
  folder: string;
}

export function Message({ row, folder }: Props): ReactNode {
  const edit = useEdit(row.id);
  const [hasOpenedEdit, setHasOpenedEdit] = useState(false);

  function openEdit(): void {
    setHasOpenedEdit(true);
    changeEdit(row.id, { text: row.text });
  }

  return edit ? (
    <MessageEditor row={row} edit={edit} folder={folder} takesFocus={hasOpenedEdit} />
  ) : (
    <div className="sent">
      <Bubble row={row} folder={folder} />
      <MessageActions row={row} onEdit={openEdit} />
    </div>
  );
}

function Bubble({ row, folder }: Props): ReactNode {
  const member = useMember();
  const { id, text, from, attachments } = row;
  const sender = describeSender(row, member);
  const isFromAnother = Boolean(from ?? member);
  return (
    <article
      className={isFromAnother ? 'message from-another' : 'message'}
      aria-label={sender && isFromAnother ? `From ${sender}` : (sender ?? 'You')}
    >
      {sender && (
        <div className="line muted small">
          <Icon name={senderIcon(row, from === undefined && member !== undefined)} />
          {sender}
        </div>
      )}
      {text}
      {attachments.length > 0 && <Attachments id={id} attachments={attachments} folder={folder} />}
    </article>
  );
}

/** Only the agent vouches that the user said this, so it must not pass for the owner's message. */
export function Quote({ row }: { row: TextRow }): ReactNode {
  return (
    <article className="message relayed" aria-label={RELAYED}>
      <div className="line muted small">
        <Icon name="quote" />
        {RELAYED}
      </div>
      {row.text}
    </article>
  );
}
