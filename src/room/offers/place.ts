import { existsSync, lstatSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../common/attempt';
import type { Content } from '../../ledger/files/content';
import { holdsErased } from '../../ledger/files/lingering';
import { readHistory } from '../../ledger/files/read-history';
import { folded } from '../../ledger/offers/unsafe-path';
import type { RoomParts } from '../parts';
import { realPath } from '../permissions/real-path';

export const DENIED = 'The rules here deny it.';
const OTHER_CASE = 'Its path differs only in case or composition from one that is here.';

/** Why this folder will not have the file written. Only for a path that `whyUnsafe` has passed. */
export async function whyNotHere(
  { files: { checkouts }, permissions }: Pick<RoomParts, 'files' | 'permissions'>,
  name: string,
): Promise<string | undefined> {
  const file = checkouts.fileOf(name);
  if ((await checkouts.isDenied(file)) || permissions.onEditing(file)?.verdict === 'deny') {
    return DENIED;
  }
  const obstacle = obstacleOnDisk(checkouts.root, name.split('/'));
  if (obstacle) {
    return obstacle;
  }
  if (realPath(file) !== file) {
    return OTHER_CASE;
  }
  if (checkouts.folderAround(file) !== checkouts.root) {
    return 'It lies in another worktree.';
  }
  return (await checkouts.tracks(file)) ? undefined : 'It is ignored here, or is build output.';
}

/** Why a file that holds `content` is not changed for the time being. */
export async function whyNotNow(
  { files: { checkouts }, ledger }: Pick<RoomParts, 'files' | 'ledger'>,
  name: string,
  content: Content,
): Promise<string | undefined> {
  const file = checkouts.fileOf(name);
  const work = checkouts.around(file)?.gitWork(file);
  // The write would have to wait, and would then land on a file that nobody has previewed.
  if (work) {
    return `Git is in the middle of a ${work}.`;
  }
  const history = await readHistory(ledger.store, name, ledger.home);
  return history.isEmpty && holdsErased(history, content)
    ? 'The file here still holds erased text, which a change would record and share again.'
    : undefined;
}

/** Differs after any change to what is at a path. */
export function stampOf(file: string): string {
  const stats = attempt(() => lstatSync(file, { throwIfNoEntry: false }));
  return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : '';
}

function obstacleOnDisk(root: string, names: string[]): string | undefined {
  let folder = root;
  for (const [index, name] of names.entries()) {
    const entry = path.join(folder, name);
    const stats = lstatSync(entry, { throwIfNoEntry: false });
    if (!stats) {
      const hasNamesake = readdirSync(folder).some((other) => folded(other) === folded(name));
      return hasNamesake ? OTHER_CASE : undefined;
    }
    const isLast = index === names.length - 1;
    if (stats.isSymbolicLink()) {
      return isLast ? 'It is a link here.' : 'Its path leads through a link.';
    }
    if (isLast) {
      const unlessFile = stats.isFile() ? undefined : 'What has its name here is no file.';
      return unlessFile ?? (stats.nlink > 1 ? 'It is a hard link here.' : undefined);
    }
    if (!stats.isDirectory()) {
      return 'A file is in the place of its folder.';
    }
    if (existsSync(path.join(entry, '.git'))) {
      return 'It lies in another worktree or repository.';
    }
    folder = entry;
  }
  return undefined;
}
