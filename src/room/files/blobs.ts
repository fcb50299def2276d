import { describeContent, encodeText, type Content } from '../../ledger/files/content';
import type { Snapshot } from '../../ledger/files/snapshot';
import type { Ledger } from '../../ledger/ledger';
import { readBytes } from '../../ledger/read-bytes';
import { ROOM_CHANNEL } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { QUIPU } from '../authors';

/** Text is kept in its edits. Other bytes are kept apart, so that folding a file loads none. */
export function keepBlob(ledger: Ledger, { form }: Content, snapshot: Snapshot | undefined): void {
  if (form.type === 'binary' && snapshot?.type === 'file') {
    ledger.append({
      author: QUIPU,
      channel: ROOM_CHANNEL,
      artifact: `blob:${form.blob}`,
      verb: 'blob.added',
      patch: { data: snapshot.bytes.toString('base64') },
      causes: [],
    });
  }
}

/** Throws if the ledger does not have the bytes. */
export async function snapshotOf(store: Store, content: Content): Promise<Snapshot> {
  const { form, lines } = content;
  if (form.type === 'absent' || form.type === 'link') {
    return form;
  }
  if (form.type === 'text') {
    return { type: 'file', bytes: encodeText(lines, form.encoding), mode: form.mode };
  }
  if (form.type === 'binary') {
    const found = await readBytes(store, `blob:${form.blob}`);
    if (found) {
      return { type: 'file', bytes: found.bytes, mode: form.mode };
    }
  }
  throw new Error(`The ledger does not have its bytes ${describeContent(content).trim()}.`);
}
