import { existsSync } from 'node:fs';
import { mkdir, realpath, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { TOOLS } from '../support/paths';

/**
 * conda-forge's launcher splits its arguments at spaces and takes whichever Node is on PATH. For
 * that one this writes a launcher that does neither; any other is answered as it is.
 */
export async function soundLauncher(program: string): Promise<string> {
  const bin = path.dirname(await realpath(program));
  const node = path.join(bin, 'node');
  const entry = path.join(bin, '..', 'share', 'code-server', 'out', 'node', 'entry.js');
  if (!existsSync(node) || !existsSync(entry)) {
    return program;
  }
  const launcher = path.join(TOOLS, 'bin', 'code-server');
  const partial = `${launcher}.${process.pid}`;
  await mkdir(path.dirname(launcher), { recursive: true });
  await writeFile(partial, `#!/bin/sh\nexec ${quote(node)} ${quote(entry)} "$@"\n`, {
    mode: 0o755,
  });
  await rename(partial, launcher);
  return launcher;
}

function quote(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
