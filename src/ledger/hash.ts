import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import type { Entry, Hash } from './record';

/** The part of a record that its hash covers. */
export type Content = Pick<
  Entry,
  'v' | 'actor' | 'role' | 'channel' | 'target' | 'verb' | 'patch_hash' | 'effect' | 'caused_by'
>;

/** JSON in the form of RFC 8785. */
export function canonicalJson(value: unknown): string {
  const json = canonicalize(value);
  if (json === undefined) {
    throw new Error('A value without a JSON form cannot be recorded.');
  }
  return json;
}

export function sha256(data: string | Uint8Array): Hash {
  return hash('sha256', data);
}

export function hashPatch(patch: unknown): Hash {
  return sha256(canonicalJson(patch));
}

/** The patch counts by its own hash, so it can be stored apart or erased and the chain holds. */
export function hashContent(content: Content): Hash {
  const { v, actor, role, channel, target, verb, patch_hash, effect, caused_by } = content;
  // With its keys in order this is canonical as it stands, at a fraction of the cost.
  return sha256(
    JSON.stringify({
      actor,
      caused_by: sortCauses(caused_by),
      channel,
      effect,
      patch: patch_hash,
      role,
      target: { anchor: target.anchor, artifact: target.artifact },
      v,
      verb,
    }),
  );
}

export function sortCauses(causes: Hash[]): Hash[] {
  return [...new Set(causes)].sort();
}
