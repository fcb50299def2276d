import { isUnkept } from '../../ledger/files/allowance';
import { contentOf, type Content } from '../../ledger/files/content';
import { lackingOnDisk } from '../../ledger/files/missed';
import { isMark, type FileRecord } from '../../ledger/files/parts';
import type { Ledger } from '../../ledger/ledger';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL, type Hash } from '../../ledger/record';
import { keepBlob } from './blobs';
import { spellsOut, textFor } from './call-files';
import { missedByWriter } from './stale-write';
import { runsGit, type Suspect } from './suspects';
import type { TrackedFile } from './tracked-file';

type Reader = Pick<Suspect, 'record' | 'writer'>;

/** What a writer had not seen: `missed` is merged with its edit, and `overwrites` cannot be. */
interface Unseen {
  missed: string[];
  overwrites?: string[];
}

/** Notes that the agent has seen a file as it is, or as of the records `asOf`. */
export function noteReading(
  ledger: Ledger,
  reader: Reader,
  file: TrackedFile,
  asOf?: Hash[],
): void {
  // Its text may be written from much later, when this process and its memory are gone.
  if (file.history.isEmpty && file.seen && contentOf(file.seen).form.type === 'text') {
    file.ensureBaseline();
  }
  const { path } = file;
  const heads = asOf ?? file.heads;
  file.readings.set(reader.writer.scope, heads);
  ledger.append({
    author: reader.writer.agent,
    channel: ROOM_CHANNEL,
    artifact: artifactOf(reader, path),
    verb: 'workspace.read',
    patch: { path, heads },
    causes: [reader.record.head],
  });
}

/**
 * What the agent had not seen when its call left `content` in the file. Text that it spelled out
 * whole comes from its last read. A replacement or a command works on the file as it then is.
 */
export async function missedByCall(
  ledger: Ledger,
  suspect: Suspect,
  tracked: TrackedFile,
  { content, isMove }: { content: Content; isMove: boolean },
): Promise<Unseen> {
  const { history, file } = tracked;
  const asOf = suspect.asOf.get(file);
  // The owner who allows a deletion knows what the file holds.
  const isMeant = isMove || (suspect.isApproved && content.form.type === 'absent');
  const isWhole = !isMeant && replacesAll(suspect, file, content);
  const reading = isWhole ? await lastReading(ledger, suspect, tracked) : undefined;
  // Some edit tools work out the new text before they ask, and the owner may take long to answer.
  const seen = reading ?? (isWhole || suspect.record.call.kind === 'edit' ? asOf : undefined);
  const unread = seen ? history.lineage.since(seen).filter((each) => !isBaseline(each)) : [];
  const isNew = (record: FileRecord): boolean => isNews(record, suspect);
  const writer = { scope: suspect.writer.scope, unread, isNews: isNew };
  const unseen = prepareMerge(ledger, tracked, content, missedByWriter(history, writer, content));

  // It knows what it has written, and may write from that again.
  if (isWhole && content.form.type === 'text') {
    const hasCaughtUp = unseen.missed.length === 0 && unread.some(isNew);
    if (hasCaughtUp || !reading) {
      noteReading(ledger, suspect, tracked, hasCaughtUp ? undefined : asOf);
    }
  }
  return unseen;
}

/** Either version may lose, so a merge needs the bytes of both. */
function prepareMerge(
  ledger: Ledger,
  tracked: TrackedFile,
  content: Content,
  missed: string[],
): Unseen {
  const { history } = tracked;
  const lacking = lackingOnDisk(history);
  const wiped = missed.filter((id) => !lacking.includes(id));
  if (wiped.length === 0) {
    return { missed };
  }
  const isHuge = [content, history.without(lacking).content].some(
    ({ form }) => form.type === 'huge',
  );
  if (isHuge || (isUnkept(history) && !tracked.holdsMerge)) {
    return { missed: lacking, overwrites: wiped };
  }
  if (isUnkept(history)) {
    // It was only noted, but the last look at the file still has its bytes.
    keepBlob(ledger, history.current.content, tracked.seen);
  }
  return { missed };
}

function replacesAll(suspect: Suspect, file: string, { form, lines }: Content): boolean {
  const { call } = suspect.record;
  if (form.type === 'text') {
    return spellsOut(textFor(call, file), lines);
  }
  if (call.kind === 'edit') {
    // A text that is too long to merge has no lines to look for in the call.
    return form.type !== 'binary' || Buffer.byteLength(textFor(call, file)) * 2 > form.size;
  }
  // A command that does not name the file may be a generator, or not have changed it at all.
  return suspect.files.includes(file) && !runsGit(suspect);
}

function isBaseline({ verb, patch }: FileRecord): boolean {
  return verb === 'workspace.edit' && patch.source === 'baseline';
}

/** It knows of its own edits, and was told with its prompt what the owner had decided before. */
function isNews(record: FileRecord, { writer, since }: Suspect): boolean {
  return record.verb === 'workspace.edit'
    ? record.patch.scope !== writer.scope
    : isMark(record) && record.time >= since;
}

async function lastReading(
  ledger: Ledger,
  reader: Reader,
  { path, readings }: TrackedFile,
): Promise<Hash[] | undefined> {
  const known = readings.get(reader.writer.scope);
  if (known) {
    return known;
  }
  await ledger.flush();
  const artifacts = [artifactOf(reader, path)];
  const record = await readLatest(ledger.store, { artifacts, home: ledger.home });
  return record?.verb === 'workspace.read' ? record.patch.heads : undefined;
}

function artifactOf({ writer }: Reader, path: string): string {
  return `read:${writer.scope}/${path}`;
}
