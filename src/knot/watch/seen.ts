import { readFileSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import * as z from 'zod';
import { attempt } from '../../common/attempt';
import { parseCheckedJson, toCheckedJson } from '../../ledger/checked-json';
import { sha256 } from '../../ledger/hash';
import type { StrandKind } from '../../ledger/rig-patches';
import type { Knot } from '../format/definitions';
import { writeWhole } from '../output/write';

/** A larger strand is told from its earlier self by its size and time alone. */
const LARGEST_HASHED_BYTES = 8 * 1024 * 1024;
/** Within this long of a write, another one may leave the same time on the file. */
const COARSEST_CLOCK_MS = 2000;

const lookSchema = z.object({
  stamp: z.string(),
  digest: z.string(),
  savedAt: z.number().optional(),
});
const storedSchema = z.object({
  knots: z.record(z.string(), z.string()),
  files: z.record(z.string(), lookSchema),
});

/** What a strand held. With an equal `stamp` it need not be read again. */
export type Look = z.infer<typeof lookSchema>;

/** How a strand differs from when it was last queued. */
export interface Change {
  file: string;
  kind: StrandKind;
  look: Look | undefined;
  /** Those that watch it. */
  knots: Knot[];
}

/** The strands as they were when each was last queued, so that a start finds what has changed. */
export class Seen {
  /** The folder of each knot, by its key. */
  readonly knots: Map<string, string>;
  readonly files: Map<string, Look>;
  #isSaved = true;

  /** A file that is lost or damaged costs only the changes since the last run. */
  constructor(private readonly file: string) {
    const stored = readStored(file);
    this.knots = new Map(Object.entries(stored?.knots ?? {}));
    this.files = new Map(Object.entries(stored?.files ?? {}));
  }

  note(file: string, look: Look | undefined): void {
    this.#isSaved = false;
    if (look) {
      this.files.set(file, look);
    } else {
      this.files.delete(file);
    }
  }

  noteKnots(knots: Map<string, string>): void {
    this.#isSaved = false;
    this.knots.clear();
    knots.forEach((folder, key) => this.knots.set(key, folder));
  }

  save(): void {
    if (!this.#isSaved) {
      const [knots, files] = [this.knots, this.files].map((map) =>
        Object.fromEntries<unknown>(map),
      );
      writeWhole(this.file, toCheckedJson({ knots, files }));
      this.#isSaved = true;
    }
  }
}

/** Undefined if there is no such file. */
export async function lookAt(file: string, earlier?: Look): Promise<Look | undefined> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile()) {
    return undefined;
  }
  const stamp = `${stats.size}@${stats.mtimeMs}@${stats.ctimeMs}`;
  if (earlier?.stamp === stamp) {
    return earlier;
  }
  const bytes =
    stats.size > LARGEST_HASHED_BYTES ? undefined : await readFile(file).catch(() => undefined);
  const isSettled = Date.now() - stats.ctimeMs > COARSEST_CLOCK_MS;
  const digest = bytes ? sha256(bytes).slice(0, 32) : stamp;
  return { stamp: isSettled ? stamp : '', digest, savedAt: stats.mtimeMs };
}

function readStored(file: string): z.infer<typeof storedSchema> | undefined {
  return attempt(() => storedSchema.parse(parseCheckedJson(readFileSync(file, 'utf8'))));
}
