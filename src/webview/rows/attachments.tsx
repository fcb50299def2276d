import type { ReactNode } from 'react';
import type { Attachment } from '../../ledger/attachment';
import { nameAttachment } from '../../ledger/folds/attachment-name';
import { Icon } from '../components/controls';
import type { FilePlace } from '../shared/file-place';
import { visibleText } from '../shared/visible-text';
import { FileLink } from './file-link';
import { SentImage } from './sent-image';
import { useKept } from './use-kept';

export const ATTACHMENT_ICONS: Record<Attachment['kind'], string> = {
  file: 'file',
  folder: 'folder',
  selection: 'selection',
  problems: 'warning',
  text: 'note',
  image: 'file-media',
};

interface Props {
  /** The id of their message. */
  id: string;
  attachments: Attachment[];
  folder: string;
}

/** What went with a message. One with a place opens there, and any other shows a preview. */
export function Attachments({ id, attachments, folder }: Props): ReactNode {
  const [openIndex, setOpenIndex] = useKept<number | undefined>(`${id} preview`, undefined);
  const open = openIndex === undefined ? undefined : attachments[openIndex];
  return (
    <>
      <ul className="sent-attachments" aria-label="Sent with the message">
        {attachments.map((attachment, index) => (
          <li key={index}>
            <Chip
              attachment={attachment}
              name={visibleText(nameAttachment(attachment, folder))}
              isOpen={index === openIndex}
              onToggle={() => setOpenIndex(index === openIndex ? undefined : index)}
            />
          </li>
        ))}
      </ul>
      {open && 'text' in open && (
        <pre className="output sent-preview" tabIndex={0} role="group" aria-label="Preview">
          {open.text}
        </pre>
      )}
      {open?.kind === 'image' && (
        <div className="sent-preview picture">
          <SentImage key={open.image} image={open.image} name={open.name} />
        </div>
      )}
    </>
  );
}

interface ChipProps {
  attachment: Attachment;
  name: string;
  isOpen: boolean;
  onToggle: () => void;
}

function Chip({ attachment, name, isOpen, onToggle }: ChipProps): ReactNode {
  const place = placeOf(attachment);
  const face =
    attachment.kind === 'image' ? (
      <span className="sent-thumbnail">
        <SentImage image={attachment.image} name={name} />
      </span>
    ) : (
      <span className="sent-chip line small">
        <Icon name={ATTACHMENT_ICONS[attachment.kind]} />
        <span className="grow">{name}</span>
      </span>
    );
  return place ? (
    <FileLink place={place}>{face}</FileLink>
  ) : (
    <button type="button" aria-label={name} aria-expanded={isOpen} title={name} onClick={onToggle}>
      {face}
    </button>
  );
}

function placeOf(attachment: Attachment): FilePlace | undefined {
  switch (attachment.kind) {
    case 'file':
    case 'folder':
      return { path: attachment.path };
    case 'selection':
      return { path: attachment.path, line: attachment.startLine, endLine: attachment.endLine };
    case 'problems':
      return attachment.path ? { path: attachment.path, line: attachment.line } : undefined;
    case 'text':
    case 'image':
      return undefined;
  }
}
