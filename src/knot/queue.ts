import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { strandKindSchema, type StrandKind } from '../ledger/rig-patches';
import { keyOf } from './format/definitions';
import { filesIn } from './format/find-rigs';
import { queueFolder } from './output/layout';
import { refuseLinks } from './output/links';
import { timestamp, writeWhole } from './output/write';

/** One strand's event for one knot. */
export interface Task {
  loom: string;
  knot: string;
  file: string;
  kind: StrandKind;
}

export interface Entry extends Task {
  id: string;
  queuedAt: string;
}

const fileSchema = z.object({
  id: z.string(),
  kind: strandKindSchema,
  loom_id: z.string(),
  knot_id: z.string(),
  strand_path: z.string(),
  queued_at: z.string(),
});

/** A rig's queue, as one file for each entry. An entry stays until its run is over. */
export class Queue {
  readonly #folder: string;
  /** By id, in order, each with the name of its file: a user may rename that to reorder them. */
  readonly #entries = new Map<string, { entry: Entry; name: string }>();
  #lastMs = 0;

  constructor(private readonly rig: string) {
    this.#folder = queueFolder(rig);
  }

  get entries(): Entry[] {
    return [...this.#entries.values()].map(({ entry }) => entry);
  }

  /** Answers with the files that are not entries. */
  load(): string[] {
    const malformed: string[] = [];
    for (const name of filesIn(this.#folder).filter((each) => each.endsWith('.json'))) {
      const entry = readEntry(path.join(this.#folder, name));
      if (entry && !this.#entries.has(entry.id)) {
        this.#entries.set(entry.id, { entry, name });
      } else {
        malformed.push(path.join(this.#folder, name));
      }
    }
    return malformed;
  }

  /** An entry that would come after all the others. It is not in the queue until it is added. */
  make(task: Task): Entry {
    this.#lastMs = Math.max(Date.now(), this.#lastMs + 1);
    const id = `${this.#lastMs}-${randomBytes(2).toString('hex')}`;
    return { ...task, id, queuedAt: timestamp() };
  }

  add(entry: Entry): void {
    const { id, kind, loom, knot, file, queuedAt } = entry;
    const name = `${id}.json`;
    const fields = { id, kind, loom_id: loom, knot_id: knot, strand_path: file };
    refuseLinks(this.rig, this.#folder);
    writeWhole(path.join(this.#folder, name), JSON.stringify({ ...fields, queued_at: queuedAt }));
    this.#entries.set(id, { entry, name });
  }

  remove(id: string): void {
    const name = this.#entries.get(id)?.name;
    this.#entries.delete(id);
    if (name !== undefined) {
      refuseLinks(this.rig, this.#folder);
      rmSync(path.join(this.#folder, name), { force: true });
    }
  }
}

/** The key of its knot. */
export function knotOf({ loom, knot }: Task): string {
  return keyOf({ loom, id: knot });
}

/** Equal for tasks of which only the later needs to run. */
export function identityOf({ loom, knot, file, kind }: Task): string {
  return JSON.stringify([loom, knot, file, kind]);
}

function readEntry(file: string): Entry | undefined {
  try {
    const stored = fileSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    const { id, kind, loom_id: loom, knot_id: knot, strand_path, queued_at: queuedAt } = stored;
    return { id, kind, loom, knot, file: path.resolve(strand_path), queuedAt };
  } catch {
    return undefined;
  }
}
