import { ROOM_CHANNEL } from '../../src/ledger/record';
import type { Ledger, Receipt } from '../../src/ledger/ledger';
import { OWNER } from '../../src/room/authors';
import type { RoomClient } from '../../src/room/client';
import { openLedger, openRoomOn } from '../../src/room/open-room';
import { Project } from '../project';

/** An open room with a home of its own, which connects when it is first synced. */
export class Member {
  private constructor(
    readonly name: string,
    readonly project: Project,
    readonly ledger: Ledger,
    readonly room: RoomClient,
  ) {}

  static async open(name: string, url: string, project = newProject()): Promise<Member> {
    const access = { url, room: 'bench', name };
    const options = { ...project.options, access: () => Promise.resolve(access) };
    const ledger = await openLedger(options);
    return new Member(name, project, ledger, await openRoomOn(ledger, options));
  }

  async sync(): Promise<void> {
    const { isSynced, sharing } = await this.room.run({ type: 'syncNow', patienceMs: 120_000 });
    if (!isSynced || sharing?.reports.length) {
      throw new Error(`${this.name} could not sync: ${JSON.stringify(sharing)}`);
    }
  }

  async admit({ name, ledger }: Member): Promise<void> {
    await this.room.run({ type: 'admitMember', home: ledger.home, name });
  }

  /** Records a reply of one segment. */
  say(id: string, channel = ROOM_CHANNEL): Receipt {
    return this.ledger.append({
      author: OWNER,
      channel,
      artifact: `text:${this.ledger.home}/${id}`,
      verb: 'turn.said',
      patch: { offset: 0, text: 'Some words of a reply. '.repeat(8) },
      causes: [],
    });
  }

  async close(): Promise<void> {
    await this.room.close();
    this.project.remove();
  }
}

export function newProject(): Project {
  const project = new Project();
  project.write('README.md', '');
  return project;
}
