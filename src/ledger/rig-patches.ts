import * as z from 'zod';

export const strandKindSchema = z.enum(['Created', 'Modified', 'Deleted']);

/** One strand's event for one knot. `file` is absolute. */
const task = {
  rig: z.string(),
  loom: z.string(),
  knot: z.string(),
  file: z.string(),
  kind: strandKindSchema,
};

export const RIG_PATCHES = {
  // rig
  'rig.selected': z.object({ rig: z.string() }),

  // rig:<name>
  /** The owner's consent, with what they were shown. */
  'rig.enabled': z.object({
    rig: z.string(),
    folders: z.array(z.string()),
    tools: z.array(z.string()),
  }),
  'rig.disabled': z.object({ rig: z.string() }),
  'rig.paused': z.object({ rig: z.string(), isPaused: z.boolean() }),

  // strand:<id of its entry in the queue>
  'strand.queued': z.object({
    ...task,
    /** `start`: it changed while Quipu was closed. `event`: another knot delivered it. */
    trigger: z.enum(['watch', 'start', 'event', 'owner', 'queue']),
    /** The knots whose runs have led to it, as `<loom>/<knot>`, the first first. */
    chain: z.array(z.string()),
    /** The entry with which that chain began, and its strand. */
    origin: z.object({ id: z.string(), file: z.string() }).optional(),
    /** The owner has asked for it, or for the run with which its chain began. */
    isOrdered: z.boolean().optional(),
  }),
  /** It waits in the queue, because its knot has had `limit` runs within an hour. */
  'strand.delayed': z.object({ ...task, limit: z.number() }),
  'run.started': z.object({ scope: z.string() }),
  'run.ended': z.object({
    ...task,
    /** `skipped` never ran. `replaced` gave way to a later event of its strand. */
    outcome: z.enum(['completed', 'failed', 'cancelled', 'skipped', 'replaced']),
    detail: z.string().optional(),
    scope: z.string().optional(),
    /** What is to be committed, besides the files that its agent changed. */
    commit: z.object({ message: z.string(), files: z.array(z.string()) }).optional(),
  }),
  /** With neither `commit` nor `error`, there was nothing to commit. */
  'run.committed': z.object({
    commit: z.string().optional(),
    error: z.string().optional(),
    /** Files that also hold changes which are not the run's. */
    leftOut: z.array(z.string()),
  }),

  // skip:<id>
  /** Strands that were looked at and not queued. `files` are the first of the `count`. */
  'strand.skipped': z.object({
    rig: z.string(),
    loom: z.string(),
    knot: z.string(),
    files: z.array(z.string()),
    count: z.number(),
    /** `unchanged`: saved as it was. `older`: there before the knot. `broken`: the knot is. */
    why: z.enum(['unchanged', 'older', 'broken']),
  }),
};

export type StrandKind = z.infer<typeof strandKindSchema>;
