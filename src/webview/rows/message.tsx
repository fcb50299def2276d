import type { ReactNode } from 'react';
import type { MessageRow, TextRow } from '../../ledger/folds/rows';
import { Icon } from '../components/controls';
import { Attachments } from './attachments';

const RELAYED = 'Relayed by the agent';

export function Message({ row, folder }: { row: MessageRow; folder: string }): ReactNode {
  const { id, text, from, attachments, isQueued, isDropped } = row;
  if (isDropped) {
    return null;
  }
  const classes = ['message', isQueued && 'queued', from && 'from-another'];
  return (
    <article
      className={classes.filter(Boolean).join(' ')}
      aria-label={from ? `From ${from}` : 'You'}
    >
      {from && (
        <div className="line muted small">
          <Icon name="mail" />
          {from}
        </div>
      )}
      {text}
      {attachments.length > 0 && <Attachments id={id} attachments={attachments} folder={folder} />}
      {isQueued && (
        <div className="line small">
          <Icon name="history" />
          Queued
        </div>
      )}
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
