/** A file, or a spot in one. Lines and columns count from 1. */
export interface FilePlace {
  /** Absolute, or relative to the room's folder. */
  path: string;
  line?: number;
  endLine?: number;
  column?: number;
}

/** Such as `src/app.ts:10-24`. */
export function describePlace({ path, line, endLine }: FilePlace): string {
  if (line === undefined) {
    return path;
  }
  return endLine === undefined || endLine === line
    ? `${path}:${line}`
    : `${path}:${line}-${endLine}`;
}
