import path from 'node:path';
import { paced } from '../paced';
import { conversionsOf } from './attributes';
import { KINDS, type Blob } from './blobs';
import type { Repository } from './repository';

/**
 * Only `--debug` tells the size that a file had on disk. The tag `H` leaves out conflicts, and
 * files that git was told not to look at.
 */
const ENTRY = /(\S) (\d{6}) (\w+) \d\t([^\0]+)\0(?: {2}.*\n)*? {2}size: (\d+).*\n/gy;

/** The files below `folder` that hold what the index says, and that can be rebuilt from it. */
export async function unmodifiedFiles(
  repository: Repository,
  folder: string,
): Promise<Map<string, Blob>> {
  const env = withoutFilters((await repository.settings()).filters);
  const [listing, modified] = await Promise.all([
    repository.read(['ls-files', '-z', '-v', '--stage', '--debug'], { folder }),
    repository.fields(['ls-files', '-z', '--modified'], { folder, env }),
  ]);
  const blobs = new Map<string, Blob>();
  if (!listing || !modified) {
    return blobs;
  }
  for await (const entry of paced(listing.toString().matchAll(ENTRY))) {
    const [, tag, mode = '', id = '', name = '', size] = entry;
    const kind = parseInt(mode, 8);
    // Git also writes a size of 0 for a file that it has not looked at.
    if (tag === 'H' && KINDS.includes(kind) && size !== '0') {
      blobs.set(path.join(folder, name), { id, kind, size: Number(size) });
    }
  }
  for (const name of modified) {
    blobs.delete(path.join(folder, name));
  }
  for (const [file, conversion] of await conversionsOf(repository, [...blobs.keys()])) {
    if (conversion === 'filter') {
      blobs.delete(file);
    }
  }
  return blobs;
}

/** To compare a file whose times leave a doubt, git would pass it through its filter's program. */
function withoutFilters(filters: string[]): NodeJS.ProcessEnv {
  const keys = filters.flatMap((name) =>
    ['clean', 'process', 'required'].map((key) => `filter.${name}.${key}`),
  );
  // This is how git hands on `-c`, and unlike `-c` it takes a name with "=" in it.
  const quoted = keys.map((key) => `'${key.replaceAll("'", "'\\''")}'=''`);
  return { GIT_CONFIG_PARAMETERS: quoted.join(' ') };
}
