import * as z from 'zod';
import { roleSchema } from '../role';

const name = z.string().min(1);

/** Which shared room a ledger belongs to. */
const pinSchema = z.object({
  /** Its name in the database. */
  room: z.string(),
  /** The fingerprint of the key that signs its roster. */
  founder: z.string(),
  /** The hash of its `sharing.founded`, which tells it from any other room of that name. */
  founding: z.string(),
});

const grantSchema = z.object({ name, role: roleSchema, canTalk: z.boolean() });

export type Pin = z.infer<typeof pinSchema>;
export type Grant = z.infer<typeof grantSchema>;

export const MEMBER_PATCHES = {
  // sharing:<id>
  'sharing.founded': z.object({ room: z.string() }),

  // sharing
  'sharing.joined': pinSchema,
  'sharing.left': z.object({ room: z.string() }),

  // member:<founding>/<home>. The artifact binds them, so a removal holds even without its patch.
  /** What a home calls itself. It grants nothing. */
  'member.announced': z.object({ name }),
  /** Admits the home, changes what it may do, or brings it back. */
  'member.admitted': grantSchema,
  'member.removed': z.object({}),
};

export const PIN_ARTIFACT = 'sharing';
export const PIN_VERBS = ['sharing.joined', 'sharing.left'];
export const ROSTER_VERBS = ['member.announced', 'member.admitted', 'member.removed'];

export function memberArtifact({ founding }: Pin, home: string): string {
  return `member:${founding}/${home}`;
}

/** The home that a roster record is about. Undefined if it is not bound to this shared room. */
export function homeInArtifact(pin: Pin, artifact: string): string | undefined {
  const prefix = memberArtifact(pin, '');
  const home = artifact.slice(prefix.length);
  return artifact.startsWith(prefix) && isFingerprint(home) ? home : undefined;
}

export function isFingerprint(text: string): boolean {
  return /^[0-9a-f]{32}$/.test(text);
}
