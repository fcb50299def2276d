import { fireCountOf, isOwners, type Watch } from '../../ledger/folds/watch';
import type { FireOn } from '../../ledger/watch-patches';

export interface WatchView {
  id: string;
  scope: string;
  name: string;
  command: string;
  fireOn: FireOn;
  pattern?: string;
  prompt?: string;
  everySeconds?: number;
  armedBy: 'owner' | 'agent';
  expiresAt: number;
  fireCount: number;
  maxFires: number;
  /** How many of its fires the agent is yet to hear of. */
  waiting: number;
  /** Its command runs no more, and it shows only for the fires that wait. */
  hasEnded: boolean;
}

export function describeWatches(watches: Watch[]): WatchView[] {
  return watches.filter(({ end, waiting }) => !end || waiting.length > 0).map(describeWatch);
}

function describeWatch(watch: Watch): WatchView {
  const { id, scope, name, command, fireOn, pattern, prompt, everySeconds } = watch;
  return {
    id,
    scope,
    name,
    command,
    fireOn,
    pattern,
    prompt,
    everySeconds,
    armedBy: isOwners(watch) ? 'owner' : 'agent',
    expiresAt: watch.expiresAt,
    fireCount: fireCountOf(watch),
    maxFires: watch.maxFires,
    waiting: watch.waiting.length,
    hasEnded: watch.end !== undefined,
  };
}
