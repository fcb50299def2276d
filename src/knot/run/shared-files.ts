import { createHash } from 'node:crypto';
import type { Snapshot } from '../../ledger/files/snapshot';
import type { Git } from '../../room/rig/git';
import type { RunChange } from './changed-files';
import type { Status } from './git-status';

const SHA1_DIGITS = 40;
const EXECUTABLE = 0o100;

export interface Candidate extends RunChange {
  /** Absent if git has nothing to commit for it. */
  status: Status | undefined;
}

/** The files of a run that also hold uncommitted work of somebody else's, on disk or in the index. */
export async function sharedFiles(git: Git, candidates: Candidate[]): Promise<Set<string>> {
  const byFile = new Map(candidates.map((each) => [each.file, each]));
  const shared = new Set<string>();
  for (const candidate of candidates) {
    const origins = candidate.moves.flatMap((file) => byFile.get(file)?.status?.inHead ?? []);
    if (!(await wasCommitted(git, candidate)) || (await hasOthersStaged(git, candidate, origins))) {
      shared.add(candidate.file);
    }
  }
  // A rename takes their work along, and half of one would lose the file.
  for (const file of shared) {
    byFile.get(file)?.moves.forEach((other) => shared.add(other));
  }
  return shared;
}

/** Whether HEAD has the file as it was before the run. */
async function wasCommitted(git: Git, { before, status }: Candidate): Promise<boolean> {
  if (!before || !status) {
    return before?.type === 'absent';
  }
  const { name, inHead, isUnmerged, isNowExecutable } = status;
  const wasExecutable = before.type === 'file' && (before.mode & EXECUTABLE) !== 0;
  return !isUnmerged && isNowExecutable !== wasExecutable && isBlob(git, name, before, inHead);
}

/** The run's agent may have staged the file itself. `origins` are the blobs that it has moved. */
async function hasOthersStaged(
  git: Git,
  { status, drafts }: Candidate,
  origins: string[],
): Promise<boolean> {
  if (!status || status.isAllStaged) {
    return false;
  }
  const { name, inHead, inIndex } = status;
  if ([inHead, ...origins].includes(inIndex)) {
    return false;
  }
  for (const draft of drafts) {
    if (await isBlob(git, name, draft, inIndex)) {
      return false;
    }
  }
  return true;
}

async function isBlob(git: Git, name: string, held: Snapshot, hash?: string): Promise<boolean> {
  if (held.type === 'absent' || held.type === 'huge' || hash === undefined) {
    return held.type === 'absent' && hash === undefined;
  }
  const input = held.type === 'file' ? held.bytes : Buffer.from(held.target);
  const plain = createHash(hash.length === SHA1_DIGITS ? 'sha1' : 'sha256')
    .update(`blob ${input.length}\0`)
    .update(input);
  if (plain.digest('hex') === hash) {
    return true;
  }
  // Git may convert line endings, or run a filter.
  return (await git.run(['hash-object', '--stdin', `--path=${name}`], { input })).trim() === hash;
}
