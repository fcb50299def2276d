import type { Interaction } from '../record';
import type { Patch } from '../verbs';
import { homeOf, isByItsOwner } from './actor';
import { foldAll, type Fold } from './fold';
import { isRewound, type Frontier } from './frontier';

export type Fire = Interaction<'watch.fired'>;
export type WatchEnd = Omit<Patch<'watch.disarmed'>, 'name'>;

export interface Watch extends Patch<'watch.armed'> {
  id: string;
  scope: string;
  armed: Interaction<'watch.armed'>;
  latest?: Fire;
  /** The fires that no prompt has brought to the agent, oldest first. */
  waiting: Fire[];
  end?: Interaction<'watch.disarmed'>;
  isClosed?: boolean;
  /** The part of the conversation that armed it is rewound. */
  isRewound?: boolean;
}

/** Only the home that armed a watch runs it, so only that one can say what became of it. */
export const watchFold: Fold<Watch> = (watch, record) => {
  if (!watch) {
    const identity = { id: record.target.artifact, scope: record.channel };
    return record.verb === 'watch.armed'
      ? { ...record.patch, ...identity, armed: record, waiting: [] }
      : undefined;
  }
  if (homeOf(record.actor) !== homeOf(watch.armed.actor)) {
    return watch;
  }
  switch (record.verb) {
    case 'watch.fired':
      return { ...watch, latest: record, waiting: [...watch.waiting, record] };
    case 'watch.delivered': {
      const waiting = watch.waiting.filter(({ patch }) => patch.count > record.patch.count);
      return { ...watch, waiting };
    }
    case 'watch.disarmed':
      return { ...watch, end: watch.end ?? record };
    case 'watch.closed':
      return { ...watch, isClosed: true };
    default:
      return watch;
  }
};

/** A watch that is not closed, without the fires that a rewind has taken away. */
export function openWatchOf(records: Interaction[], frontier: Frontier): Watch | undefined {
  const watch = foldAll(watchFold, records);
  if (!watch || watch.isClosed) {
    return undefined;
  }
  const waiting = watch.waiting.filter((fire) => !isRewound(frontier, fire));
  return { ...watch, waiting, isRewound: isRewound(frontier, watch.armed) };
}

export function fireCountOf({ latest }: Watch): number {
  return latest?.patch.count ?? 0;
}

export function isOwners({ armed }: Watch): boolean {
  return isByItsOwner(armed);
}
