import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { simpleGit, type SimpleGit } from 'simple-git';
import { messageOf } from '../../common/errors';
import type { Snapshot } from '../../ledger/files/snapshot';
import type { Patch } from '../../ledger/verbs';
import { pathBelow } from '../../policy/path-pattern';
import { realPath } from '../../room/permissions/real-path';
import type { Task } from '../queue';
import type { RunChange } from './changed-files';

const MOST_BODY_LINES = 1000;

export interface CommitOrder {
  root: string;
  env: NodeJS.ProcessEnv;
  message: string;
  /** The tie-off and the events, which are the rig's own. */
  own: string[];
  changes: RunChange[];
}

export function commitMessage({ knot, file, kind }: Task, reply: string): string {
  const lines = reply.split('\n');
  const omitted = lines.length - MOST_BODY_LINES;
  const note = omitted > 0 ? [`(${omitted} more lines are in the tie-off)`] : [];
  const subject = `knot: ${knot} — processed ${path.basename(file)} (${kind})`;
  return [subject, '', ...lines.slice(0, MOST_BODY_LINES), ...note].join('\n');
}

/** Commits these files alone, and leaves all else staged or not as it was. Never throws. */
export async function commitRun(order: CommitOrder): Promise<Patch<'run.committed'>> {
  const { root, own, changes, message } = order;
  const leftOut: string[] = [];
  const scratch = await mkdtemp(path.join(os.tmpdir(), 'quipu-commit-'));
  try {
    const probe = gitIn(root, order.env);
    if (!(await probe.checkIsRepo())) {
      return { leftOut };
    }
    const top = realPath(await probe.revparse('--show-toplevel'));
    const git = gitIn(top, order.env);
    const names = own.flatMap((file) => pathBelow(top, realPath(file)) ?? []);
    for (const { file, before } of changes) {
      const name = pathBelow(top, file);
      if (name !== undefined && before && (await isCommitted(git, name, before, scratch))) {
        names.push(name);
      } else if (name !== undefined) {
        leftOut.push(file);
      }
    }
    await writeFile(path.join(scratch, 'message'), message);
    return { commit: await commitOnly(git, names, path.join(scratch, 'message')), leftOut };
  } catch (error) {
    return { error: messageOf(error).trim(), leftOut };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** The environment is the owner's own, so none of it is refused. */
function gitIn(baseDir: string, own: NodeJS.ProcessEnv): SimpleGit {
  const env = { ...own, GIT_LITERAL_PATHSPECS: '1' };
  return simpleGit({ baseDir, allowEnvironment: Object.keys(env) }).env(env);
}

/** Whether both HEAD and the index have the file as it was before the run. */
async function isCommitted(
  git: SimpleGit,
  name: string,
  before: Snapshot,
  scratch: string,
): Promise<boolean> {
  const staged = /^\d+ (\w+)/.exec(await git.raw('ls-files', '--stage', '--', name))?.[1];
  if ((await git.raw('diff', '--cached', '--name-only', '--', name)) !== '') {
    return false;
  }
  if (before.type !== 'file') {
    return before.type === 'absent' ? staged === undefined : staged !== undefined;
  }
  await writeFile(path.join(scratch, 'before'), before.bytes);
  const hash = await git.raw('hash-object', `--path=${name}`, path.join(scratch, 'before'));
  return hash.trim() === staged;
}

/** Undefined if none of them differs from HEAD. */
async function commitOnly(
  git: SimpleGit,
  names: string[],
  messageFile: string,
): Promise<string | undefined> {
  const list = async (...options: string[]): Promise<string[]> =>
    (await git.raw('ls-files', '-z', ...options, '--', ...names)).split('\0').filter(Boolean);
  const added = names.length > 0 ? await list('--others', '--exclude-standard') : [];
  const all = names.length > 0 ? [...added, ...(await list('--modified'))] : [];
  if (all.length === 0) {
    return undefined;
  }
  if (added.length > 0) {
    await git.raw('add', '--intent-to-add', '--', ...added);
  }
  try {
    await git.raw('commit', '--only', '--cleanup=whitespace', '--file', messageFile, '--', ...all);
  } catch (error) {
    if (added.length > 0) {
      await git.raw('rm', '--cached', '--force', '--quiet', '--', ...added);
    }
    throw error;
  }
  return git.revparse('HEAD');
}
