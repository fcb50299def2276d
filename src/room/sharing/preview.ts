import { messageOf } from '../../common/errors';
import { portable } from '../../ledger/portable';
import { scan } from '../../ledger/reader';
import type { Store } from '../../ledger/store';
import type { RoomParts } from '../parts';
import type { Access } from './access';
import { checkedPin } from './handshake';
import { Thread, type Call } from './thread';
import type { KindOfRecords, Probe, SharingPreview } from './views';

const KINDS: [verbs: RegExp, kind: string][] = [
  [/^(channel|message|turn|question|mail|row)\./, 'Messages and replies'],
  [/^(tool|shell|watch)\./, 'Tool calls, commands and their output'],
  [/^(workspace|blob|conflict|merge|offer)\./, 'Edits, with the contents of the files'],
  [/^image\./, 'Attached images'],
  [/^knowledge\./, 'Notes'],
];
const OTHER = 'Agents, rules and other records';

type Parts = Pick<RoomParts, 'ledger' | 'site' | 'closing'>;

export function probeDatabase(room: Parts, url: string): Promise<Probe> {
  return withThread(room, (call) => call('probe', url));
}

export async function previewSharing(room: Parts, access: Access): Promise<SharingPreview> {
  const { ledger } = room;
  await ledger.flush();
  const [database, kinds] = await Promise.all([
    withThread(room, (call) => lookAt(call, access)),
    measure(ledger.store.raw),
  ]);
  const sum = (field: 'records' | 'bytes'): number =>
    kinds.reduce((total, kind) => total + kind[field], 0);
  return { database, home: ledger.home, kinds, records: sum('records'), bytes: sum('bytes') };
}

/** The worker ends with the work, or with the room. */
async function withThread<Result>(
  { site, closing }: Parts,
  work: (call: Call) => Promise<Result>,
): Promise<Result> {
  closing.throwIfAborted();
  const thread = new Thread(site.dist);
  const stop = (): void => void thread.stop();
  closing.addEventListener('abort', stop);
  try {
    return await work(thread.call);
  } finally {
    closing.removeEventListener('abort', stop);
    await thread.stop();
  }
}

async function lookAt(call: Call, { url, room }: Access): Promise<SharingPreview['database']> {
  try {
    await call('open', url, room);
    const standing = await call('founding');
    if (!standing) {
      return { state: 'new' };
    }
    const { founder } = await checkedPin(call, room, standing);
    return { state: 'exists', founder, records: await call('count') };
  } catch (error) {
    return { state: 'unreachable', reason: messageOf(error) };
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
