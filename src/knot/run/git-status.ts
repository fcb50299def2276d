import { literal, type Git } from '../../room/rig/git';

/** So many paths fit a command line on Windows. */
const NAMES_PER_CALL = 100;
const CHANGED = /^1 .(.) \S+ (\d+) \d+ (\d+) (\w+) (\w+) (.+)$/s;
const UNMERGED = /^u (?:\S+ ){9}(.+)$/s;

/** How a file differs from HEAD. A hash is absent where the file is. */
export interface Status {
  /** As git spells it. */
  name: string;
  inHead?: string;
  inIndex?: string;
  isUntracked?: boolean;
  isUnmerged?: boolean;
  /** The index holds just what the disk does. */
  isAllStaged?: boolean;
  /** Present if HEAD and the disk disagree on that. */
  isNowExecutable?: boolean;
}

/** By the names given. It leaves out files that are ignored, or as they are in HEAD. */
export async function statusOf(git: Git, names: string[]): Promise<Map<string, Status>> {
  const found = new Map<string, Status>();
  for (let start = 0; start < names.length; start += NAMES_PER_CALL) {
    const paths = names.slice(start, start + NAMES_PER_CALL).map(literal);
    // With the branch it always prints something, and so simple-git does not wait.
    const format = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
    const output = await git.run(['status', ...format, '--untracked-files=all', '--', ...paths], {
      env: { GIT_OPTIONAL_LOCKS: '0' },
    });
    // A file that was only taken from the index comes twice, and the first tells more.
    for (const status of output.split('\0').flatMap(parse).reverse()) {
      found.set(status.name, status);
    }
  }
  return new Map(
    names.flatMap((name) => {
      // On macOS git composes the accents in a name.
      const status = found.get(name) ?? found.get(name.normalize());
      return status ? [[name, status] as const] : [];
    }),
  );
}

function parse(line: string): Status[] {
  if (line.startsWith('? ')) {
    return [{ name: line.slice(2), isUntracked: true }];
  }
  const unmerged = UNMERGED.exec(line)?.[1];
  if (unmerged !== undefined) {
    return [{ name: unmerged, isUnmerged: true }];
  }
  const [, unstaged, headMode, diskMode, inHead, inIndex, name] = CHANGED.exec(line) ?? [];
  if (name === undefined) {
    return [];
  }
  const modes = [headMode, diskMode];
  const hasOtherMode = modes.includes('100644') && modes.includes('100755');
  return [
    {
      name,
      inHead: unlessZero(inHead),
      inIndex: unlessZero(inIndex),
      isAllStaged: unstaged === '.',
      isNowExecutable: hasOtherMode ? diskMode === '100755' : undefined,
    },
  ];
}

function unlessZero(hash = ''): string | undefined {
  return /^0*$/.test(hash) ? undefined : hash;
}
