import type { WatchView } from '../../room/views';
import { describeTime } from './time-words';

/** How far a watch has come, such as "2 of 20 fires · until 3:40 PM". */
export function describeProgress(watch: WatchView): string {
  const { fireCount, maxFires, waiting, hasEnded, expiresAt } = watch;
  return [
    `${fireCount} of ${maxFires} ${maxFires === 1 ? 'fire' : 'fires'}`,
    waiting > 0 && `${waiting} waiting`,
    hasEnded ? 'ended' : `until ${describeTime(expiresAt)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
