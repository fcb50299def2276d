import type { Attachment, DraftAttachment, Image } from '../ledger/attachment';
import { MOST_ATTACHED_TEXT, MOST_IMAGE_LENGTH } from '../ledger/attachment-limits';
import { nameAttachment } from '../ledger/folds/attachment-name';
import { sha256 } from '../ledger/hash';
import type { Ledger } from '../ledger/ledger';
import { readBytes } from '../ledger/read-bytes';
import { ROOM_CHANNEL, type Hash } from '../ledger/record';
import type { Store } from '../ledger/store';
import { OWNER } from './authors';

/** Records the images, and answers with what a message holds and the records that it rests on. */
export async function keepAttachments(
  ledger: Ledger,
  drafts: DraftAttachment[],
  folder: string,
  author = OWNER,
): Promise<{ attachments: Attachment[]; causes: Hash[] }> {
  drafts.forEach((draft) => refuseTooLarge(draft, folder));
  const attachments: Attachment[] = [];
  const causes: Hash[] = [];
  for (const draft of drafts) {
    if (draft.kind !== 'image') {
      attachments.push(draft);
      continue;
    }
    const { name, mimeType, data } = draft;
    const image = `image:${sha256(Buffer.from(data, 'base64'))}`;
    // In the room's channel, so that reading a page of the conversation does not load it.
    const added = await ledger.commit({
      author,
      channel: ROOM_CHANNEL,
      artifact: image,
      verb: 'image.added',
      patch: { mimeType, data },
      causes: [],
    });
    attachments.push({ kind: 'image', name, image });
    causes.push(added);
  }
  return { attachments, causes };
}

export async function readImage(store: Store, image: string): Promise<Image> {
  const record = (await readBytes(store, image))?.record;
  if (record?.verb !== 'image.added') {
    throw new Error('The image is not in the ledger.');
  }
  return record.patch;
}

function refuseTooLarge(draft: DraftAttachment, folder: string): void {
  const name = nameAttachment(draft, folder);
  if (draft.kind === 'image' && draft.data.length > MOST_IMAGE_LENGTH) {
    throw new Error(`The image ${name} is larger than the 3.75 MB that models take.`);
  }
  if ('text' in draft && draft.text.length > MOST_ATTACHED_TEXT) {
    const limit = MOST_ATTACHED_TEXT.toLocaleString('en');
    throw new Error(`${name} is longer than ${limit} characters. Mention its file with @ instead.`);
  }
}
