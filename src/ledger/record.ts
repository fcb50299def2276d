import * as z from 'zod';
import { actorForFolds } from './folds/imported-actor';
import { lesserRole, roleSchema, type Role } from './role';
import { PATCHES, type Patch, type Verb } from './verbs';

export const RECORD_VERSION = 1;

/** The `channel` of records that belong to the room and not to one conversation. */
export const ROOM_CHANNEL = 'room';

/** SHA-256, as 64 lower-case hex digits. */
export type Hash = string;
export type { Role };
export type Effect = 'pure' | 'workspace' | 'external';

/** Why a synced record is unverified. */
const doubtSchema = z.enum([
  /** Its key is not admitted. */
  'stranger',
  /** It is dated after its key was removed. */
  'removed',
  /** It lies in a conversation, or on an artifact, that another home hosts. */
  'intrusion',
  /** It would change the roster, but is not the founder's. */
  'roster',
  /** It is about the roster of another shared room. */
  'elsewhere',
  /** It is dated more than a day ahead. */
  'future',
]);

export type Doubt = z.infer<typeof doubtSchema>;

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
  /** With `imported`: it came from the database of a shared room. */
  synced: z.literal(true).optional(),
  /** With `synced`: the owner had imported it before that. */
  importedFirst: z.literal(true).optional(),
  /** Stamped on a synced record as it is read, and never stored: why it counts for nothing. */
  unverified: doubtSchema.optional(),
  /** Likewise, the role that the roster grants its home. One that has been removed has none. */
  granted: roleSchema.optional(),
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

/** What an entry says, even if it is unverified. Only for showing it, marked. */
export function claimOf(entry: Entry): Interaction | undefined {
  return understand(entry.unverified ? { ...entry, unverified: undefined } : entry);
}

/**
 * Undefined for an unknown version or verb, for a missing or malformed patch and for an unverified
 * record: folds skip it. An erased record has its remains for a patch, and a synced one has no
 * higher role than its home is granted.
 */
export function understand(entry: Entry): Interaction | undefined {
  if (entry.unverified || entry.v !== RECORD_VERSION || !Object.hasOwn(PATCHES, entry.verb)) {
    return undefined;
  }
  const patch = PATCHES[entry.verb as Verb].safeParse(entry.patch ?? entry.erased?.remains);
  const actor = actorForFolds(entry);
  const role = entry.synced ? lesserRole(entry.role, entry.granted ?? 'agent') : entry.role;
  return patch.success ? ({ ...entry, actor, role, patch: patch.data } as Interaction) : undefined;
}
