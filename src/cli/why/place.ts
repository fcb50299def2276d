import { UsageError } from '../command';

export interface PlaceInFile {
  /** As it was typed. */
  file: string;
  line: number;
}

/**
 * Reads `PATH:LINE`, and `PATH:LINE:COLUMN` as compilers print it. A name may hold colons, even
 * before digits, so `a:1:2` is line 2 of `a:1` if there is such a file.
 */
export function parsePlace(
  text: string,
  exists: (file: string) => boolean,
): PlaceInFile | undefined {
  const plain = split(text.replace(/:$/, ''));
  const place = plain && (exists(plain.file) ? plain : (split(plain.file) ?? plain));
  if (place && place.line < 1) {
    throw new UsageError(`Lines count from 1, so there is no line ${place.line}.`);
  }
  return place;
}

function split(text: string): PlaceInFile | undefined {
  const [, file, line] = /^(.+):(-?\d+)$/s.exec(text) ?? [];
  return file === undefined ? undefined : { file, line: Number(line) };
}
