const MB = 1024 * 1024;

/** No record may be larger. A row that is, is never fetched. */
export const MAX_ROW_BYTES = 64 * MB;

/** The local store keeps a large patch in a file, and all else of a record in memory. */
const MAX_BYTES_BESIDES_PATCH = MB;

/** Much deeper JSON overflows the stack of whatever hashes it or passes it to another thread. */
const MAX_DEPTH = 500;

/** Two bytes of JSON make an object, so a row of an allowed size could fill the whole heap. */
const MOST_VALUES = 1_000_000;

export const TOO_LARGE = `is larger than ${MAX_ROW_BYTES / MB} MB`;

interface Columns {
  patch: string | null;
  extra: string | null;
  erased?: string | null;
}

/**
 * What makes a row too much to take in, found without parsing it. It goes on from "The row".
 * Writers ask too, so that none sends what every reader would refuse.
 */
export function excessOf(row: Columns): string | undefined {
  const bytes = Object.values(row).reduce<number>((sum, value) => sum + bytesOf(value), 0);
  if (bytes > MAX_ROW_BYTES) {
    return TOO_LARGE;
  }
  if (bytes - bytesOf(row.patch) - bytesOf(row.erased) > MAX_BYTES_BESIDES_PATCH) {
    return `has more than ${MAX_BYTES_BESIDES_PATCH / MB} MB besides its patch`;
  }
  return excessOfJson(row.patch) ?? excessOfJson(row.extra) ?? excessOfJson(row.erased);
}

function bytesOf(value: unknown): number {
  return typeof value === 'string' ? Buffer.byteLength(value) : 0;
}

/** Looks at the text alone, since parsing is what would be too much. */
export function excessOfJson(
  json: string | null | undefined,
  mostValues = MOST_VALUES,
): string | undefined {
  if (!json || json.length <= MAX_DEPTH) {
    return undefined;
  }
  let depth = 0;
  let values = 0;
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (character === '"') {
      index = endOfString(json, index);
    } else if (character === '[' || character === '{') {
      depth++;
      values++;
    } else if (character === ']' || character === '}') {
      depth--;
    } else if (character === ',') {
      values++;
    }
    if (depth > MAX_DEPTH) {
      return 'holds JSON that is nested too deeply';
    }
    if (values > mostValues) {
      return `holds JSON of more than ${mostValues.toLocaleString('en')} values`;
    }
  }
  return undefined;
}

function endOfString(json: string, start: number): number {
  let index = start + 1;
  while (index < json.length && json[index] !== '"') {
    index += json[index] === '\\' ? 2 : 1;
  }
  return index;
}
