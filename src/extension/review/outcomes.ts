// What is said of the changes that an undo or a rewind leaves, or has yet to write.
import type { StopView } from '../../room/review/views';

const MOST_STOPS_LISTED = 8;

export function describeStops(stops: StopView[]): string[] {
  const listed = stops
    .slice(0, MOST_STOPS_LISTED)
    .map(({ path, line, reason }) => `${path}, line ${line}: ${reason}`);
  const more = stops.length - listed.length;
  return more > 0 ? [...listed, `And ${more} more.`] : listed;
}

export function describeDelays(delays: { path: string; reason: string }[]): string[] {
  return delays.map(({ path, reason }) => `${path} is not written yet. ${reason}`);
}
