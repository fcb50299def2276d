import { messageOf } from '../../common/errors';
import type { Ledger } from '../../ledger/ledger';
import { portable } from '../../ledger/portable';
import { scan } from '../../ledger/reader';
import type { Store } from '../../ledger/store';
import type { Access } from './access';
import { checkedPin } from './handshake';
import { Thread } from './thread';
import type { KindOfRecords, Probe, SharingPreview } from './views';

const KINDS: [verbs: RegExp, kind: string][] = [
  [/^(channel|message|turn|question|mail|row)\./, 'Messages and replies'],
  [/^(tool|shell|watch)\./, 'Tool calls, commands and their output'],
  [/^(workspace|blob|conflict|merge|offer)\./, 'Edits, with the contents of the files'],
  [/^image\./, 'Attached images'],
  [/^knowledge\./, 'Notes'],
];
const OTHER = 'Agents, rules and other records';

export function probeDatabase(dist: string, url: string): Promise<Probe> {
  const thread = new Thread(dist);
  return thread.call('probe', url).finally(() => thread.stop());
}

export async function previewSharing(
  ledger: Ledger,
  dist: string,
  access: Access,
): Promise<SharingPreview> {
  await ledger.flush();
  const [database, kinds] = await Promise.all([lookAt(dist, access), measure(ledger.store.raw)]);
  const sum = (field: 'records' | 'bytes'): number =>
    kinds.reduce((total, kind) => total + kind[field], 0);
  return { database, home: ledger.home, kinds, records: sum('records'), bytes: sum('bytes') };
}

async function lookAt(dist: string, { url, room }: Access): Promise<SharingPreview['database']> {
  const thread = new Thread(dist);
  try {
    await thread.call('open', url, room);
    const standing = await thread.call('founding');
    if (!standing) {
      return { state: 'new' };
    }
    const { founder } = await checkedPin(thread.call, room, standing);
    return { state: 'exists', founder, records: await thread.call('count') };
  } catch (error) {
    return { state: 'unreachable', reason: messageOf(error) };
  } finally {
    await thread.stop();
  }
}

async function measure(store: Store): Promise<KindOfRecords[]> {
  const kinds = new Map<string, KindOfRecords>();
  for await (const entry of scan(store)) {
    const kind = KINDS.find(([verbs]) => verbs.test(entry.verb))?.[1] ?? OTHER;
    const { records = 0, bytes = 0 } = kinds.get(kind) ?? {};
    const size = Buffer.byteLength(JSON.stringify(portable(entry)));
    kinds.set(kind, { kind, records: records + 1, bytes: bytes + size });
  }
  return [...kinds.values()].sort((a, b) => b.bytes - a.bytes);
}
