import path from 'node:path';
import { pathBelow } from '../../../../policy/path-below';
import { tryReading, statsOf } from '../disk';
import { paced } from '../paced';
import { conversionsOf } from './attributes';
import { isWrittenFrom, KINDS, type Blob } from './blobs';
import { INDEX, type Leg } from './head';
import type { Repository } from './repository';

/** What git has put at a path. `conflict` is a text with markers that it has no object for. */
type Placed = Blob | 'absent' | 'conflict';

/** A file that git has written or removed. */
export interface Placement {
  /** False if something has changed it since. */
  isIntact: boolean;
  /** Left out if the bytes that git wrote cannot be rebuilt from an object. */
  placed?: Blob | 'absent';
}

export interface Rewriting {
  fileCount: number;
  /** Of the touched files only. */
  placements: Map<string, Placement>;
}

/** What git's work has done below `folder`. No file is read but the `touched`. */
export async function rewritingOf(
  repository: Repository,
  legs: Leg[],
  { folder, touched }: { folder: string; touched: string[] },
): Promise<Rewriting> {
  const differing = new Set<string>();
  const placements = new Map<string, Placement>();
  for (const leg of legs.filter(({ from, to }) => from !== to)) {
    const placed = await placedBy(leg, repository, folder);
    const found = await compare(repository, placed, touched);
    // A soft or mixed reset leaves the files as they were.
    if (leg.type === 'rewrite' || [...found.values()].some(({ isIntact }) => isIntact)) {
      placed.forEach((_, file) => differing.add(file));
      found.forEach((placement, file) => placements.set(file, placement));
    }
  }
  return { fileCount: differing.size, placements };
}

async function placedBy(
  { from, to }: Leg,
  repository: Repository,
  folder: string,
): Promise<Map<string, Placed>> {
  const start = from ?? (await emptyTree(repository));
  const command = to === INDEX ? ['diff-index', '--cached', start] : ['diff-tree', '-r', start, to];
  const options = ['--raw', '-z', '--no-renames', '--ignore-submodules', '--'];
  const fields = (await repository.fields([...command, ...options])) ?? [];
  const placed = new Map<string, Placed>();
  for (let at = 0; at < fields.length; at += 2) {
    const [, mode = '', , id = '', status] = fields[at]?.split(' ') ?? [];
    const file = path.join(repository.top, fields[at + 1] ?? '');
    const kind = parseInt(mode, 8);
    if (pathBelow(folder, file) !== undefined) {
      const content = KINDS.includes(kind) ? { id, kind } : 'absent';
      placed.set(file, status === 'U' ? 'conflict' : content);
    }
  }
  return placed;
}

async function compare(
  repository: Repository,
  placedFiles: Map<string, Placed>,
  touched: string[],
): Promise<Map<string, Placement>> {
  const settings = await repository.settings();
  const placements = new Map<string, Placement>();
  const others = new Map<string, Blob>();
  for await (const file of paced(touched)) {
    const placed = placedFiles.get(file);
    const now = placed && tryReading(file);
    if (!placed || !now) {
      continue;
    }
    if (placed === 'absent') {
      placements.set(file, { isIntact: now.type === 'absent', placed });
    } else if (placed === 'conflict' || now.type === 'huge') {
      placements.set(file, { isIntact: isOlderThanIndex(file, repository) });
    } else if (isWrittenFrom(placed, now, settings)) {
      const seen = now.type === 'file' ? { size: now.bytes.length, mode: now.mode } : {};
      placements.set(file, { isIntact: true, placed: { ...placed, ...seen } });
    } else {
      others.set(file, placed);
    }
  }
  const conversions = await conversionsOf(repository, [...others.keys()]);
  for (const [file, placed] of others) {
    const conversion = conversions.get(file);
    const isIntact = conversion === 'filter' && isOlderThanIndex(file, repository);
    placements.set(file, conversion ? { isIntact } : { isIntact, placed });
  }
  return placements;
}

/** The best sign there is where bytes cannot be compared: git writes the index after the files. */
function isOlderThanIndex(file: string, repository: Repository): boolean {
  return (statsOf(file)?.ctimeMs ?? Infinity) <= (statsOf(repository.own('index'))?.ctimeMs ?? 0);
}

async function emptyTree(repository: Repository): Promise<string> {
  const id = await repository.read(['hash-object', '-t', 'tree', '--stdin']);
  return id?.toString().trim() ?? '';
}
