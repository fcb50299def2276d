import type { Readable } from 'node:stream';
import type { AgentSite } from '../../agents/contract';
import { notesFolder } from '../../agents/process/notes';
import { spawnTree, type Exit } from '../../agents/process/tree';
import { within } from '../../agents/step';
import { deferred } from '../../common/deferred';

/** For output that is still in a pipe, or held open by a process that escaped its tree. */
const DRAIN_LIMIT_MS = 1000;

export interface Program {
  command: string;
  args: string[];
  /** Its input stays open, with nothing in it, for as long as this process lives. */
  keepsInput?: boolean;
}

/** Reads one stream to its end. A reader that takes its time holds the program up. */
export type Reader = (chunks: AsyncIterable<string>) => Promise<void>;

/**
 * Runs a program with no terminal and no input, and ends whatever it leaves running. `read` gets
 * stdout and then stderr. Undefined if `cancel` ended it early. Rejects if it cannot be started.
 */
export async function runProgram(
  { keepsInput, ...program }: Program,
  { folder, env, scratch }: Pick<AgentSite, 'folder' | 'env' | 'scratch'>,
  cancel: AbortSignal,
  read: Reader,
): Promise<Exit | undefined> {
  if (cancel.aborted) {
    return undefined;
  }
  const cancelled = deferred<undefined>();
  const onCancel = (): void => cancelled.resolve(undefined);
  cancel.addEventListener('abort', onCancel);
  try {
    const notes = notesFolder(scratch);
    const tree = await spawnTree({ ...program, cwd: folder, env, notes });
    if (!keepsInput) {
      tree.stdin.end();
    }
    const streams: Readable[] = [tree.stdout, tree.stderr];
    const drained = Promise.allSettled(streams.map((each) => read(each.setEncoding('utf8'))));
    const exit = await Promise.race([tree.exited, cancelled.promise]);
    await tree.end();
    await within(DRAIN_LIMIT_MS, drained);
    streams.forEach((each) => each.destroy());
    await drained;
    return exit;
  } finally {
    cancel.removeEventListener('abort', onCancel);
  }
}
