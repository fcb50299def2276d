import { setTimeout as sleep } from 'node:timers/promises';
import type { Head } from './git/head';
import type { Repository } from './git/repository';
import type { Events } from './watch/events';

/** Git writes the files, then the index, and only a moment later moves HEAD. */
const AFTER_INDEX_MS = 100;

const WAIT_MS = 400;
const POLL_MS = 20;

/** A lock this old holds changes back only as long as files keep changing. */
const YOUNG_LOCK_MS = 5000;
const QUIET_MS = 2000;

/**
 * Waits for a moment at which the events and the HEADs that they concern tell the same story.
 * Answers with those HEADs, or with nothing if a checkout is still running.
 */
export async function settle(
  events: Events,
  headsConcerned: () => Promise<Head[]>,
): Promise<Head[] | undefined> {
  const deadline = Date.now() + WAIT_MS;
  let previous: string | undefined;
  for (;;) {
    await events.drain();
    const heads = await headsConcerned();
    const repositories = events.paths.size > 0 ? heads.map((head) => head.repository) : [];
    const isRunning = repositories.some((repository) => isCheckingOut(repository, events));
    const isBusy = isRunning || repositories.some(isFinishing);
    // The events of a move have all arrived only if it was over before the drain.
    const moves = heads.map((head) => (head.hasMoved() ? head.stamp() : '')).join('');
    if (!isBusy && (moves === '' || moves === previous)) {
      return heads;
    }
    if (Date.now() > deadline && previous !== undefined) {
      return isRunning || moves !== previous ? undefined : heads;
    }
    previous = moves;
    if (isBusy) {
      await sleep(POLL_MS);
    }
  }
}

function isCheckingOut(repository: Repository, { lastHeardAt }: Events): boolean {
  return (
    repository.isLocked() &&
    (repository.ageOf('index.lock') < YOUNG_LOCK_MS || Date.now() - lastHeardAt < QUIET_MS)
  );
}

function isFinishing(repository: Repository): boolean {
  return (
    repository.ageOf('index') < AFTER_INDEX_MS || repository.ageOf('HEAD.lock') < YOUNG_LOCK_MS
  );
}
