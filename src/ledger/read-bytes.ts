import { sha256 } from './hash';
import { readAll } from './reader';
import type { Interaction } from './record';
import type { Store } from './store';

/**
 * The content of an artifact that is named by the hash of its bytes, such as `blob:<hash>`. An
 * imported record may claim any name, so only bytes that bear it out count.
 */
export async function readBytes(
  store: Store,
  artifact: string,
): Promise<{ record: Interaction<'blob.added' | 'image.added'>; bytes: Buffer } | undefined> {
  const records = await readAll(store, { artifacts: [artifact] });
  // The hash does not cover what a record says about its bytes, so this home's own comes first.
  records.sort((a, b) => Number(a.imported ?? false) - Number(b.imported ?? false));
  for (const record of records) {
    if (record.verb === 'blob.added' || record.verb === 'image.added') {
      const bytes = Buffer.from(record.patch.data, 'base64');
      if (artifact.endsWith(`:${sha256(bytes)}`)) {
        return { record, bytes };
      }
    }
  }
  return undefined;
}
