import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import spawn from 'cross-spawn';
import { endTree } from './end-tree';
import { membersOf, orphansOf } from './members';
import { newNote, removeNote, writeNote, type Note } from './notes';
import type { RunningProcess } from './system';
import { system } from './systems/current';

export interface TreeOptions {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The folder where running trees are noted, for `endLeftovers`. */
  notes: string;
}

export interface Exit {
  code: number | null;
  signal: string | null;
}

/** A process, with everything that it starts. */
export interface ProcessTree {
  pid: number;
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Resolves when the root exits. Its children may live on, and keep the streams open. */
  exited: Promise<Exit>;
  /** All that runs in it but the root, including what has lost its parent. */
  below(): Promise<RunningProcess[]>;
  /** Ends the whole tree, also after the root died. Later calls join the first. */
  end(): Promise<void>;
}

/** Starts a program without a shell. Rejects with the system's error if it cannot be started. */
export async function spawnTree(options: TreeOptions): Promise<ProcessTree> {
  // Noted first, so that no moment exists at which a crash would leave an unknown tree.
  const note = await newNote();
  await writeNote(options.notes, note);
  let root: Root;
  try {
    root = await spawnRoot(options, note.marker);
  } catch (error) {
    await removeNote(options.notes, note);
    throw error;
  }

  const rootNoted = noteRoot(options.notes, note, root.pid);
  // The marker alone finds most of a tree, so a failure to note more must not keep it alive.
  const orphansNoted = Promise.allSettled([rootNoted, root.exited])
    .then(() => noteOrphans(options.notes, note, root.pid))
    .catch(() => undefined);
  await Promise.allSettled([rootNoted]);

  async function end(): Promise<void> {
    await endTree(note.marker, note.members);
    // For a root that could not be noted and has also dropped the marker.
    root.kill();
    // Its exit may show orphans that nothing else led to.
    await orphansNoted;
    await endTree(note.marker, note.members);
    root.stdin.destroy();
    await removeNote(options.notes, note);
  }

  async function below(): Promise<RunningProcess[]> {
    const members = membersOf(await system.list(note.marker), note.members);
    return members.filter((each) => each.pid !== root.pid);
  }

  let ending: Promise<void> | undefined;
  const { pid, stdin, stdout, stderr, exited } = root;
  return { pid, stdin, stdout, stderr, exited, below, end: () => (ending ??= end()) };
}

type Root = Omit<ProcessTree, 'below' | 'end'> & { kill: () => void };

async function spawnRoot(options: TreeOptions, marker: string): Promise<Root> {
  const child = spawn(options.command, options.args, {
    cwd: options.cwd,
    env: { ...options.env, [marker]: '1' },
    // A session and process group of its own. On Windows this would open a console instead.
    detached: process.platform !== 'win32',
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  const exited = new Promise<Exit>((resolve) => {
    child.on('exit', (code, signal) => resolve({ code, signal }));
    // cross-spawn reports a missing command on Windows as a late error, in place of the exit.
    child.on('error', () => resolve({ code: child.exitCode, signal: child.signalCode }));
  });
  await once(child, 'spawn');
  // Writing to a process that has died fails; `exited` is what reports its death.
  child.stdin.on('error', () => undefined);
  return {
    pid: child.pid as number,
    stdin: child.stdin,
    stdout: kept(child.stdout),
    stderr: kept(child.stderr),
    exited,
    kill: () => child.kill('SIGKILL'),
  };
}

/** Node throws away the output of a process that exits before anyone reads it. */
function kept(output: Readable): Readable {
  const copy = new PassThrough();
  output.on('error', () => copy.end());
  copy.on('close', () => output.destroy());
  return output.pipe(copy);
}

async function noteRoot(notes: string, note: Note, pid: number): Promise<void> {
  const root = await system.find(pid);
  if (root?.parent === process.pid) {
    note.members.push(root);
    await writeNote(notes, note);
  }
}

async function noteOrphans(notes: string, note: Note, pid: number): Promise<void> {
  const { started } = note.members[0] ?? note.owner;
  const orphans = orphansOf(await system.list(note.marker), { pid, started });
  if (orphans.length > 0) {
    note.members.push(...orphans);
    await writeNote(notes, note);
  }
}
