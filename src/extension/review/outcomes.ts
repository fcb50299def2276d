// What is said of the changes that an undo or a rewind leaves, or has yet to write.
import type { StopView } from '../../room/review/views';

const MOST_LISTED = 8;

export function describeStops(stops: StopView[]): string[] {
  return shortened(stops.map(({ path, line, reason }) => `${path}, line ${line}: ${reason}`));
}

export function describeDelays(delays: { path: string; reason: string }[]): string[] {
  return delays.map(({ path, reason }) => `${path} is not written yet. ${reason}`);
}

/** As many as a dialog has room for, and a count of the rest. */
export function shortened(lines: string[]): string[] {
  const more = lines.length - MOST_LISTED;
  return more > 0 ? [...lines.slice(0, MOST_LISTED), `And ${more} more.`] : lines;
}
