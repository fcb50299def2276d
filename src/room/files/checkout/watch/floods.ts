import { textOf } from '../disk';

const USUAL_QUEUE_LENGTH = 16_384;

let queueLength: number | undefined;
let eventsThisTurn = 0;
let floods = 0;

/**
 * When inotify's queue is full, Linux drops events and Node does not say so. But Node empties the
 * queue in one turn of the event loop, so a turn with very many events gives it away. The queue
 * belongs to the process, and so does this count.
 */
export function countEvent(): void {
  queueLength ??= Number(textOf('/proc/sys/fs/inotify/max_queued_events')) || USUAL_QUEUE_LENGTH;
  if (eventsThisTurn === 0) {
    setImmediate(() => (eventsThisTurn = 0));
  }
  // Half, because other watchers of the process fill it too.
  if (++eventsThisTurn === Math.ceil(queueLength / 2)) {
    floods++;
  }
}

/** Goes up whenever events may have been dropped. */
export function floodCount(): number {
  return floods;
}
