import { memo, type ReactNode } from 'react';
import type { DraftAttachment } from '../../ledger/attachment';
import { nameAttachment } from '../../ledger/folds/attachment-name';
import { Icon, IconButton } from '../components/controls';
import { ATTACHMENT_ICONS } from '../rows/attachments';

interface Props {
  attachments: DraftAttachment[];
  folder: string;
  onRemove: (attachment: DraftAttachment) => void;
}

export function Chips({ attachments, folder, onRemove }: Props): ReactNode {
  if (attachments.length === 0) {
    return null;
  }
  return (
    <ul className="draft-chips" aria-label="Attached to the draft">
      {attachments.map((attachment, index) => {
        const name = nameAttachment(attachment, folder);
        return (
          <li key={index} title={name}>
            <Emblem attachment={attachment} />
            <span className="draft-chip-name">{lastPartOf(name)}</span>
            <IconButton
              icon="close"
              label={`Remove ${name}`}
              onClick={() => onRemove(attachment)}
            />
          </li>
        );
      })}
    </ul>
  );
}

/** Memoised, since an image's address is megabytes long and the composer renders at each key. */
const Emblem = memo(function Emblem({ attachment }: { attachment: DraftAttachment }): ReactNode {
  return attachment.kind === 'image' ? (
    <img alt="" src={`data:${attachment.mimeType};base64,${attachment.data}`} />
  ) : (
    <Icon name={ATTACHMENT_ICONS[attachment.kind]} />
  );
});

function lastPartOf(name: string): string {
  return name.split(/[/\\](?=.)/).at(-1) ?? name;
}
