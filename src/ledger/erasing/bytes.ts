import { isDeepStrictEqual } from 'node:util';
import { scan } from '../reader';
import { understand, type Interaction } from '../record';
import type { Store } from '../store';
import { cut, type Cuts } from './cuts';
import { patchOf, withoutImages } from './words';

const ATTACHING_VERBS = ['channel.message', 'turn.prompted', 'row.inherited', 'talk.requested'];

/** The artifacts that hold the bytes which an edit or a message names. */
export function bytesOf(record: Interaction | undefined): string[] {
  switch (record?.verb) {
    case 'workspace.edit':
      return record.patch.hunks.flatMap(({ form }) =>
        form?.type === 'binary' ? [`blob:${form.blob}`] : [],
      );
    case 'channel.message':
    case 'talk.requested':
      return (record.patch.attachments ?? []).flatMap((attachment) =>
        attachment.kind === 'image' ? [attachment.image] : [],
      );
    default:
      return [];
  }
}

/** Nothing may go on naming erased bytes: an undo could not write them, nor a retry send them. */
export async function cutUsesOfBytes(store: Store, cuts: Cuts): Promise<void> {
  const blobs = artifactsOf(cuts, 'blob.added');
  for await (const entry of blobs.size > 0 ? scan(store, { verbs: ['workspace.edit'] }) : []) {
    if (bytesOf(understand(entry)).some((blob) => blobs.has(blob))) {
      cut(cuts, entry);
    }
  }
  const images = artifactsOf(cuts, 'image.added');
  for await (const entry of images.size > 0 ? scan(store, { verbs: ATTACHING_VERBS }) : []) {
    const patch = cuts.get(entry.hash)?.remains ?? patchOf(entry);
    const remains = withoutImages(patch, images);
    if (!isDeepStrictEqual(remains, patch)) {
      cut(cuts, entry, remains);
    }
  }
}

function artifactsOf(cuts: Cuts, verb: string): Set<string> {
  const entries = [...cuts.values()].map(({ entry }) => entry);
  return new Set(entries.filter((each) => each.verb === verb).map(({ target }) => target.artifact));
}
