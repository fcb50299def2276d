import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { abridged } from '../../common/abridged';
import { counted } from '../../common/counted';
import { messageOf } from '../../common/errors';
import type { Patch } from '../../ledger/verbs';
import { pathBelow } from '../../policy/path-below';
import { realPath } from '../../room/permissions/real-path';
import { Git } from '../../room/rig/git';
import type { Task } from '../queue';
import type { RunChange } from './changed-files';
import { statusOf, type Status } from './git-status';
import { sharedFiles } from './shared-files';

const MOST_BODY_LINES = 1000;
const LONGEST_ERROR = 2000;

export interface CommitOrder {
  root: string;
  env: NodeJS.ProcessEnv;
  message: string;
  /** The tie-off and the events, which are the rig's own. */
  own: string[];
  changes: RunChange[];
  /** Stops git and its hooks. */
  signal?: AbortSignal;
}

export function commitMessage({ knot, file, kind }: Task, reply: string): string {
  const lines = fitForGit(reply).split('\n');
  const omitted = lines.length - MOST_BODY_LINES;
  const note = omitted > 0 ? [`(${counted(omitted, 'more line')} in the tie-off)`] : [];
  const subject = fitForGit(`knot: ${knot} — processed ${path.basename(file)} (${kind})`);
  const body = [...lines.slice(0, MOST_BODY_LINES), ...note];
  return [subject.replaceAll('\n', ' '), '', ...body].join('\n');
}

/** Commits these files alone, and leaves all else staged or not as it was. Never throws. */
export async function commitRun(order: CommitOrder): Promise<Patch<'run.committed'>> {
  let leftOut: string[] = [];
  try {
    const git = await Git.around(order.root, order.env);
    if (!git) {
      return { leftOut };
    }
    const own = order.own.map((file) => realPath(file));
    const changes = order.changes.filter(({ file }) => !own.includes(file));
    const statuses = await statusByFile(git, [...own, ...changes.map(({ file }) => file)]);
    const candidates = changes.map((change) => ({ ...change, status: statuses.get(change.file) }));
    const shared = await sharedFiles(git, candidates);
    leftOut = [...statuses.keys()].filter((file) => shared.has(file));
    const chosen = [...statuses].filter(([file]) => !shared.has(file)).map(([, status]) => status);
    if (chosen.length === 0) {
      return { leftOut };
    }
    await commitOnly(git, chosen, order);
    return { commit: (await git.run(['rev-parse', 'HEAD'])).trim(), leftOut };
  } catch (error) {
    return { error: abridged(fitForGit(messageOf(error)).trim(), LONGEST_ERROR), leftOut };
  }
}

/** Of those that are in the repository, and differ from HEAD. */
async function statusByFile(git: Git, files: string[]): Promise<Map<string, Status>> {
  const nameOf = (file: string): string => pathBelow(git.top, file) ?? '';
  const statuses = await statusOf(git, files.map(nameOf).filter(Boolean));
  return new Map(
    files.flatMap((file) => {
      const status = statuses.get(nameOf(file));
      return status ? [[file, status] as const] : [];
    }),
  );
}

/** Git itself keeps the index as it was if this fails, but for the new files that it is told of. */
async function commitOnly(git: Git, files: Status[], order: CommitOrder): Promise<void> {
  const names = files.map(({ name }) => name);
  const added = files.filter(({ isUntracked }) => isUntracked).map(({ name }) => name);
  const scratch = await mkdtemp(path.join(os.tmpdir(), 'quipu-commit-'));
  const messageFile = path.join(scratch, 'message');
  // Whatever the user's settings, no line of the reply is a comment or cuts the rest off.
  const verbatim = ['--cleanup=whitespace', '--no-verbose', `--file=${messageFile}`];
  try {
    await writeFile(messageFile, order.message);
    if (added.length > 0) {
      await git.runOn(added, ['add', '--intent-to-add', '--verbose']);
    }
    await git.runOn(names, ['commit', '--only', '--quiet', ...verbatim], order.signal);
  } catch (error) {
    // The hook that was stopped may be one that runs after the commit.
    if ((await statusOf(git, names)).size === 0) {
      return;
    }
    if (added.length > 0) {
      await git.runOn(added, ['reset', '--quiet']);
    }
    throw error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Git refuses a NUL, and a terminal that shows the log would obey the others. */
function fitForGit(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}
