import { deferred } from '../../src/common/deferred';
import type { RoomClient } from '../../src/room/client';
import { openRoom } from '../../src/room/open-room';
import type { Project } from '../project';

/** A real room in this process, with its ledger on disk. */
export class BenchRoom {
  /** How many edits it has recorded since it was opened. */
  editCount = 0;

  private constructor(private readonly room: RoomClient) {
    room.watchNews(({ type }) => {
      this.editCount += type === 'fileChanged' ? 1 : 0;
    });
  }

  static async open(project: Project): Promise<BenchRoom> {
    return new BenchRoom(await openRoom(project.options));
  }

  /** Starts a new agent, and answers with its conversation once it is ready. */
  async hire(name: string): Promise<string> {
    const details = { name, type: 'scripted' };
    const { agent } = await this.room.run({ type: 'addAgent', details });
    const { scope } = await this.room.run({ type: 'startAgent', agent });
    const ready = deferred<undefined>();
    const watch = this.room.watchRoom(({ agents }) => {
      const conversations = agents.flatMap((each) => each.conversations);
      if (conversations.some((each) => each.scope === scope && each.agent.state === 'ready')) {
        ready.resolve(undefined);
      }
    });
    await ready.promise.finally(() => watch.dispose());
    return scope;
  }

  /**
   * Answers with the time from sending the steps until the turn's end is on disk. A turn ends only
   * when its changes are recorded, merged and written back.
   */
  async turn(scope: string, ...steps: string[]): Promise<number> {
    const ended = deferred<number>();
    const watch = this.room.watchNews((news) => {
      if (news.type === 'finished' && news.scope === scope) {
        ended.resolve(performance.now());
      } else if (news.type === 'failed') {
        ended.reject(new Error(news.detail));
      }
    });
    try {
      const start = performance.now();
      await this.room.run({ type: 'send', scope, text: steps.join('\n') });
      return (await ended.promise) - start;
    } finally {
      watch.dispose();
    }
  }

  close(): Promise<void> {
    return this.room.close();
  }
}
