import { pathOfArtifact } from '../files/patches';
import type { Entry } from '../record';
import { folded, whyUnsafe, WINDOWS_DEVICE } from './unsafe-path';

/** Whether a link on this machine leads a path out of the room's folder, or into `.git`. */
export type LinkCheck = (path: string) => boolean;

const OUTSIDE = [
  /^(\/|[a-z]:)/,
  /(^|\/)\.\.[. ]*(\/|$)/,
  // Windows drops trailing dots and spaces, reads `:` as a stream, and has a short name for it.
  /(^|\/)(\.git|git~\d+)[. ]*(:|\/|$)/,
  WINDOWS_DEVICE,
];

/** Whether a member's record is about a file that is not among those of the room's folder. */
export function namesOutside({ synced, target, patch }: Entry, isLinkedOut?: LinkCheck): boolean {
  if (!synced || !/^(file|offers):/.test(target.artifact)) {
    return false;
  }
  const { movedFrom, movedTo } = (patch ?? {}) as Record<string, unknown>;
  return [pathOfArtifact(target.artifact), movedFrom, movedTo]
    .filter((path) => typeof path === 'string')
    .some((path) => (whyUnsafe(path) ? leadsOutside(path) : isLinkedOut?.(path)));
}

/** On any system. A name that some system merely cannot hold is no sign of ill will. */
export function leadsOutside(path: string): boolean {
  const plain = folded(path)
    .replaceAll('\\', '/')
    .replace(/\p{Cf}/gu, '');
  return OUTSIDE.some((pattern) => pattern.test(plain));
}
