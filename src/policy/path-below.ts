import path from 'node:path';

/** The way from `folder` down to `file` with forward slashes, or undefined if it is not inside. */
export function pathBelow(folder: string, file: string): string | undefined {
  const relative = path.relative(folder, file);
  const steps = relative.split(path.sep);
  return steps[0] === '..' || path.isAbsolute(relative) ? undefined : steps.join('/');
}
