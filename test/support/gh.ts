// A stand-in for the GitHub CLI. Its words, streams and exit codes are those of gh 2.102.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';

interface World {
  signedIn: string[];
  /** Hosts whose token is no longer good. */
  expired?: string[];
  /** By link: the fields that differ from those of a plain open one. */
  pullRequests: Record<string, object>;
}

const PROGRAM = path.join(__dirname, 'gh-program.mjs');

/** Puts `gh` in a folder, or changes what the one there knows. */
export function installGh(folder: string, world: World): void {
  const script = `#!/bin/sh\nexec "${process.execPath}" "${PROGRAM}" "${folder}" "$@"\n`;
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries({ 'world.json': JSON.stringify(world), gh: script })) {
    // By rename, since it may be running.
    writeFileSync(path.join(folder, 'partial'), text, { mode: 0o755 });
    renameSync(path.join(folder, 'partial'), path.join(folder, name));
  }
}

/** The links that the `gh` in a folder was asked about. */
export function linksAsked(folder: string): string[] {
  const file = path.join(folder, 'asked');
  return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
}
