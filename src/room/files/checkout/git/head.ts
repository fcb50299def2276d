import { textOf } from '../disk';
import { Reflog, type Move } from './reflog';
import type { Repository } from './repository';

/** The index, in the place of a tree. */
export const INDEX = 'index';

/** A stretch of git's own work, between two commits or trees. `from` is absent in a new repository. */
export interface Leg {
  type: 'reset' | 'rewrite';
  from: string | undefined;
  to: string;
}

export interface Journey {
  from: string;
  to: string;
  isOtherBranch: boolean;
  legs: Leg[];
}

interface Position {
  branch: string | undefined;
  commit: string | undefined;
}

/** A merge, or a step of a rebase, that has written its files and waits for somebody. */
interface Stop {
  stamp: string;
  /** What it wrote, conflict markers and all. Only git's default way of merging says. */
  tree: string | undefined;
}

const STOPS = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

/** Follows the HEAD of one repository. Git is run only when its files show a move. */
export class Head {
  #stamp: string;
  #stop: Stop | undefined;
  #position: Position = { branch: undefined, commit: undefined };
  readonly #reflog: Reflog;

  private constructor(readonly repository: Repository) {
    this.#reflog = new Reflog(repository.own('logs/HEAD'));
    this.#stamp = this.stamp();
    this.#stop = stopOf(repository);
  }

  static async follow(repository: Repository): Promise<Head> {
    const head = new Head(repository);
    head.#position = await positionOf(repository);
    return head;
  }

  stamp(): string {
    return this.repository.stamp('HEAD', 'logs/HEAD', 'reftable/tables.list', ...STOPS);
  }

  hasMoved(): boolean {
    return this.stamp() !== this.#stamp;
  }

  /** What git has done since the last call, up to the very moment of this one. */
  async takeJourney(): Promise<Journey | undefined> {
    if (!this.hasMoved()) {
      return undefined;
    }
    const [before, stopBefore] = [this.#position, this.#stop];
    this.#stamp = this.stamp();
    const stop = (this.#stop = stopOf(this.repository));
    const moves = this.#reflog.takeMoves(before.commit);

    const { branch, commit } = await positionOf(this.repository);
    const isOtherBranch = branch !== before.branch;
    if (moves.length === 0 && commit !== undefined && commit !== before.commit) {
      // Without a log, only another name tells a checkout from a commit.
      moves.push({ type: isOtherBranch || !branch ? 'rewrite' : 'commit', to: commit });
    }
    this.#position = { branch, commit: moves.at(-1)?.to ?? commit };

    const legs = legsOf(stopBefore?.tree ?? before.commit, moves);
    if (stop && stop.stamp !== stopBefore?.stamp) {
      legs.push({ type: 'rewrite', from: this.#position.commit, to: stop.tree ?? INDEX });
    }
    return { from: nameOf(before), to: nameOf(this.#position), isOtherBranch, legs };
  }
}

/** Joins moves of one type, so that a rebase or a trip there and back counts for what it left. */
function legsOf(start: string | undefined, moves: Move[]): Leg[] {
  const legs: Leg[] = [];
  for (const [index, { type, to }] of moves.entries()) {
    const previous = moves[index - 1];
    if (type !== 'commit') {
      const from = previous?.type === type ? legs.pop()?.from : (previous?.to ?? start);
      legs.push({ type, from, to });
    }
  }
  return legs;
}

function stopOf(repository: Repository): Stop | undefined {
  const stamp = STOPS.map((name) => repository.stamp(name)).join('');
  const tree = /^[\da-f]{40,}/.exec(textOf(repository.own('AUTO_MERGE')))?.[0];
  return stamp && repository.work() ? { stamp, tree } : undefined;
}

async function positionOf(repository: Repository): Promise<Position> {
  const ask = async (...args: string[]): Promise<string | undefined> =>
    (await repository.read([...args, '--quiet', 'HEAD']))?.toString().trim();
  const [ref, commit] = await Promise.all([ask('symbolic-ref'), ask('rev-parse', '--verify')]);
  return { branch: ref?.replace(/^refs\/heads\//, ''), commit };
}

function nameOf({ branch, commit }: Position): string {
  return branch ?? commit?.slice(0, 7) ?? 'HEAD';
}
