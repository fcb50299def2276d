import type { Fold } from './fold';
import { positionOf, type Position } from './order';

/** A pull request that an agent has opened. How it stands is the host's to say, and is not kept. */
export interface PullRequest {
  url: string;
  agent: string;
  /** Of the record that noted it. */
  position: Position;
}

/** Nothing once it has been removed. */
export const pullRequestFold: Fold<PullRequest> = (pullRequest, record) => {
  switch (record.verb) {
    case 'pull.noted':
      return { ...record.patch, position: positionOf(record) };
    case 'pull.removed':
      return undefined;
    default:
      return pullRequest;
  }
};
