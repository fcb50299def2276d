import path from 'node:path';
import { pathBelow } from '../../policy/path-below';

/** What a rig writes as it runs and nobody should commit, as lines of its own `.gitignore`. */
export const RUNTIME_FILES = ['/state.json', '/events/', '/.rig-log', '.loom-log'];

export function stateFile(rig: string): string {
  return path.join(rig, 'state.json');
}

export function queueFolder(rig: string): string {
  return path.join(rig, 'events');
}

export function rigLog(rig: string): string {
  return path.join(rig, '.rig-log');
}

function tieOffsFolder(rig: string): string {
  return path.join(rig, 'tie-offs');
}

export function loomLog(rig: string, loom: string): string {
  return path.join(tieOffsFolder(rig), loom, '.loom-log');
}

export function tieOffFile(rig: string, { loom, id }: { loom: string; id: string }): string {
  return path.join(tieOffsFolder(rig), loom, `tie-off-${id}.md`);
}

export function eventFolder(rig: string, loom: string, event: string): string {
  return path.join(tieOffsFolder(rig), loom, event);
}

export function isRuntimeFile(rig: string, file: string): boolean {
  const name = pathBelow(rig, file);
  return /^(state\.json|\.rig-log|events(\/.*)?|tie-offs\/[^/]+\/\.loom-log)$/.test(name ?? '');
}

export function isTieOff(rig: string, file: string): boolean {
  return pathBelow(tieOffsFolder(rig), file) !== undefined;
}
