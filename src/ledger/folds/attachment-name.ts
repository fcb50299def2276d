import type { Attachment, DraftAttachment } from '../attachment';
import { shorten } from '../call-name';

/** A few words for an attachment, such as `src/app.ts:10-24`. */
export function nameAttachment(attachment: Attachment | DraftAttachment, folder: string): string {
  switch (attachment.kind) {
    case 'file':
      return shorten(attachment.path, folder);
    case 'folder':
      return `${shorten(attachment.path, folder)}/`;
    case 'selection': {
      const { path, startLine, endLine } = attachment;
      const lines = startLine === endLine ? startLine : `${startLine}-${endLine}`;
      return `${shorten(path, folder)}:${lines}`;
    }
    case 'problems':
    case 'text':
    case 'image':
      return attachment.name;
  }
}
