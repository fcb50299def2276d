import * as z from 'zod';
import { actorForFolds } from './folds/imported-actor';
import { PATCHES, type Patch, type Verb } from './verbs';

export const RECORD_VERSION = 1;

/** The `channel` of records that belong to the room and not to one conversation. */
export const ROOM_CHANNEL = 'room';

/** SHA-256, as 64 lower-case hex digits. */
export type Hash = string;
export type Role = 'owner' | 'human' | 'agent';
export type Effect = 'pure' | 'workspace' | 'external';

const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);

/**
 * A record as stores hold it, whatever its version or verb. The fields from `v` to `caused_by`
 * are hashed, with `patch_hash` standing for the patch; the rest is the envelope.
 */
export const entrySchema = z.object({
  hash: hashSchema,
  v: z.number().int(),
  /** `name@home`, where `home` is the fingerprint of `key`. */
  actor: z.string(),
  role: z.string(),
  channel: z.string(),
  target: z.object({ artifact: z.string(), anchor: z.string() }),
  verb: z.string(),
  /** Null when the content is no longer there. */
  patch: z.unknown(),
  patch_hash: hashSchema,
  effect: z.string(),
  caused_by: z.array(hashSchema),
  /** Milliseconds since 1970, with a fraction. Always later than the time of every cause. */
  time: z.number(),
  /** The author's Ed25519 public key, in base64url. */
  key: z.string(),
  /** Covers `hash` and `time`, in base64url. */
  signature: z.string(),
  /** This store got it by an import. It is then of no home here, whoever signed it. */
  imported: z.literal(true).optional(),
  /** Set by a store alone: the erasure that took the patch, and what that left in its place. */
  erased: z.object({ by: hashSchema, remains: z.unknown().optional() }).optional(),
});

export type Entry = z.infer<typeof entrySchema>;

/** An entry in a store, with its place in that store's order of arrival. */
export type StoredEntry = Entry & { seq: number };

/** A record that this version understands. */
export type Interaction<V extends Verb = Verb> = {
  [Each in V]: Omit<Entry, 'verb' | 'patch'> & { verb: Each; patch: Patch<Each> };
}[V];

/**
 * Undefined for an unknown version or verb and for a missing or malformed patch: folds skip it.
 * An erased record has its remains for a patch.
 */
export function understand(entry: Entry): Interaction | undefined {
  if (entry.v !== RECORD_VERSION || !Object.hasOwn(PATCHES, entry.verb)) {
    return undefined;
  }
  const patch = PATCHES[entry.verb as Verb].safeParse(entry.patch ?? entry.erased?.remains);
  const actor = actorForFolds(entry);
  return patch.success ? ({ ...entry, actor, patch: patch.data } as Interaction) : undefined;
}
