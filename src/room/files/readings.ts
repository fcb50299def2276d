import { isSameContent, type Content } from '../../ledger/files/content';
import { conform } from '../../ledger/files/conform';
import { lackingOnDisk, wipedOut } from '../../ledger/files/missed';
import { isOutside, type FileRecord } from '../../ledger/files/parts';
import type { Ledger } from '../../ledger/ledger';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL, type Hash } from '../../ledger/record';
import { spellsOut, textFor } from './call-files';
import { runsGit, type Suspect } from './suspects';
import type { TrackedFile } from './tracked-file';

type Reader = Pick<Suspect, 'record' | 'writer'>;

/** Notes that the agent has seen a file as of these records. */
export function noteReading(ledger: Ledger, reader: Reader, path: string, heads: Hash[]): void {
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
): Promise<string[]> {
  const { history, file, path } = tracked;
  const lacking = lackingOnDisk(history);
  const asOf = suspect.asOf.get(file);
  const onDisk = history.without(lacking);
  const isWhole = !isMove && replacesAll(suspect, file, content);
  const reading = isWhole ? await lastReading(ledger, suspect, path) : undefined;
  if (isWhole && !reading) {
    // It knows what it has written, and may write from that again.
    noteReading(ledger, suspect, path, asOf ?? history.lineage.heads);
  }
  // Some edit tools work out the new text before they ask, and the owner may take long to answer.
  const seen = reading ?? (isWhole || suspect.record.call.kind === 'edit' ? asOf : undefined);
  // Without the bytes of every version, there is only the last one to keep.
  if (!seen || [content, onDisk.content].some(({ form }) => form.type === 'huge')) {
    return lacking;
  }
  const unread = history.lineage.since(seen).filter((record) => isNews(record, suspect));
  const wiped = wipedOut(history, unread, onDisk, content);
  const missed = [...new Set([...lacking, ...wiped])];
  return repeatsItself(tracked, missed, content) ? lacking : missed;
}

function replacesAll(suspect: Suspect, file: string, { form, lines }: Content): boolean {
  return form.type === 'text'
    ? spellsOut(textFor(suspect.record.call, file), lines)
    : !runsGit(suspect);
}

/** It knows of its own edits, and was told with its prompt what the owner had decided before. */
function isNews(record: FileRecord, { writer, since }: Suspect): boolean {
  return record.verb === 'workspace.edit'
    ? record.patch.source !== 'baseline' && record.patch.scope !== writer.scope
    : record.time >= since;
}

/** After `git checkout` has taken a change back, an agent that writes it again means to. */
function repeatsItself({ history }: TrackedFile, missed: string[], content: Content): boolean {
  const hunks = history.hunks(missed);
  if (hunks.length === 0 || !hunks.every(({ edit }) => isOutside(edit.patch))) {
    return false;
  }
  const base = history.without(missed).content;
  return isSameContent(base, conform(base, content));
}

async function lastReading(
  ledger: Ledger,
  reader: Reader,
  path: string,
): Promise<Hash[] | undefined> {
  await ledger.flush();
  const artifacts = [artifactOf(reader, path)];
  const record = await readLatest(ledger.store, { artifacts, home: ledger.home });
  return record?.verb === 'workspace.read' ? record.patch.heads : undefined;
}

function artifactOf({ writer }: Reader, path: string): string {
  return `read:${writer.scope}/${path}`;
}
