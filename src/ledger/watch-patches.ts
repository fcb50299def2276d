import * as z from 'zod';
import { speakerSchema } from './discord-patches';

export const fireOnSchema = z.enum(['line', 'change', 'match', 'exit']);

/** `code` is null if a signal ended the command. */
const exitSchema = z.object({ code: z.number().nullable(), signal: z.string().nullable() });

const fireSchema = z.object({
  /** From 1. It makes a line that comes again a new record. */
  count: z.number(),
  output: z.string(),
  exit: exitSchema.optional(),
});

/** What a prompt has told of one watch. */
export const watchReportSchema = z.object({
  name: z.string(),
  prompt: z.string().optional(),
  fires: z.array(fireSchema),
  /** How many earlier fires did not fit. */
  leftOut: z.number().optional(),
});

/** Each record has the watch's name, so that it can be told without the others. */
const named = z.object({ name: z.string() });

export const WATCH_PATCHES = {
  // watch:<id>
  'watch.armed': named.extend({
    command: z.string(),
    /** Absolute. The command was judged for this folder, and runs in no other. */
    folder: z.string(),
    fireOn: fireOnSchema,
    pattern: z.string().optional(),
    /** What the agent is to do when it fires. */
    prompt: z.string().optional(),
    /** Present if the command runs again, this long after each run. */
    everySeconds: z.number().optional(),
    lifetimeSeconds: z.number(),
    /** By the wall clock, which a record's own time may be ahead of. */
    expiresAt: z.number(),
    maxFires: z.number(),
    /** How many turns in a row agents have caused, up to the one that arms it. */
    hops: z.number(),
    /** Present if it was armed on behalf of a guest. So are the turns that it starts. */
    guest: speakerSchema.optional(),
  }),
  /** `digest` stands for what a `change` watch has seen, so that a restart is no change. */
  'watch.fired': named.extend({ ...fireSchema.shape, digest: z.string().optional() }),
  /** The fires up to `count` have gone with a prompt. */
  'watch.delivered': named.extend({ count: z.number() }),
  /** Its command runs no more. Fires that wait are still due. */
  'watch.disarmed': named.extend({
    reason: z.enum([
      'limit',
      'expired',
      'exited',
      'failed',
      'denied',
      'replaced',
      'cancelled',
      'deactivated',
      'archived',
      'removed',
      'moved',
      'rewound',
    ]),
    detail: z.string().optional(),
  }),
  /** Nothing more comes of it, so a room that opens need not read it. */
  'watch.closed': named,
};

export type FireOn = z.infer<typeof fireOnSchema>;
/** What a watch is to do, wherever and whenever it is armed. */
export type Terms = Omit<
  z.infer<(typeof WATCH_PATCHES)['watch.armed']>,
  'folder' | 'expiresAt' | 'hops' | 'guest'
>;
export type Sighting = z.infer<typeof fireSchema>;
export type WatchExit = z.infer<typeof exitSchema>;
export type WatchReport = z.infer<typeof watchReportSchema>;
