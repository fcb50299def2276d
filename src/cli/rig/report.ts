import { counted } from '../../common/counted';
import { exactLine } from '../../common/text';
import { shorten } from '../../ledger/call-name';
import type { SharedRoom } from '../../room/remote/shared-room';
import type { ActiveRig, QueuedView, RigNews, RunView } from '../../room/rig/views';
import { shortHash } from '../../room/story/layout';
import type { Invocation } from '../command';
import { Notices } from '../notices';
import { describeProblem } from './problem';

/** Until the room is closed, tells what its rig does: a line on stdout for each run. */
export class RigReport {
  readonly #counts = { runs: 0, commits: 0, cycles: 0 };

  constructor(
    private readonly room: SharedRoom,
    private readonly invocation: Invocation,
  ) {}

  follow(): void {
    const { room, invocation } = this;
    const notices = new Notices(invocation.output);
    room.watchRoom(({ rig }) => notices.show(rig?.active ? this.#noticesOf(rig.active) : []));
    room.watchNews((news) => {
      if (news.type === 'rig') {
        this.#tell(news.news);
      } else if (news.type === 'fileTrouble') {
        invocation.log.warn(news.message);
      }
    });
  }

  /** What has gone wrong so far, as sentences. */
  get failures(): string[] {
    const { runs, commits, cycles } = this.#counts;
    return [
      ...(runs > 0 ? [`${counted(runs, 'run')} failed.`] : []),
      ...(commits > 0 ? [`${counted(commits, 'commit')} failed.`] : []),
      ...(cycles > 0 ? ['A cycle was stopped.'] : []),
    ];
  }

  #noticesOf({ problems, delay }: ActiveRig): string[] {
    return [
      ...problems.map((problem) => describeProblem(problem, this.invocation.folder)),
      ...(delay ? [`${delay} The rig waits for that to end.`] : []),
    ];
  }

  #tell(news: RigNews): void {
    const { output, log } = this.invocation;
    switch (news.type) {
      case 'runStarted':
        output.note(exactLine(`Running ${this.#name(news.entry)}…`));
        break;
      case 'runEnded':
        this.#tellEnd(news.run);
        break;
      case 'cycle':
        this.#counts.cycles++;
        output.note(exactLine(news.message));
        break;
      case 'warning':
        // The holder has it in its log already.
        if (!this.room.isHolder) {
          log.warn(news.message);
        }
        break;
    }
  }

  #tellEnd(run: RunView): void {
    const { output, log, folder } = this.invocation;
    const { outcome, detail, committed } = run;
    const commit = committed?.commit ? `, commit ${shortHash(committed.commit)}` : '';
    output.line(exactLine(`${outcome}  ${this.#name(run)}${commit}${detail ? `: ${detail}` : ''}`));
    if (outcome === 'failed') {
      this.#counts.runs++;
    }
    if (committed && committed.leftOut.length > 0) {
      const files = exactLine(committed.leftOut.map((file) => shorten(file, folder)).join(', '));
      log.warn(`Left out of the commit, for holding changes that are not the run’s: ${files}`);
    }
    if (committed?.error !== undefined) {
      this.#counts.commits++;
      output.note(`The commit failed, and the run’s files stay as they are: ${committed.error}`);
    }
  }

  #name({ loom, knot, file, kind }: QueuedView | RunView): string {
    return `${loom}/${knot} on ${shorten(file, this.invocation.folder)} (${kind})`;
  }
}
