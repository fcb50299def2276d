import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../../scripts/support/paths';
import { hostRig } from '../../src/knot/host';
import type { RoomClient } from '../../src/room/client';
import type { ActiveRig, RigNews, RunView } from '../../src/room/rig/views';
import { openRoom } from '../../src/room/open-room';
import type { Project } from '../project';

export const TIE_OFF = 'rig/tie-offs/main-loom/tie-off-check.md';

const POLL_MS = 20;
const SETTINGS: Record<string, unknown> = {
  'quipu.defaultAgentType': 'fast',
  'quipu.rig.runsPerHour': 0,
  'quipu.agentServers': {
    fast: { command: process.execPath, args: [path.join(ROOT, 'bench/rig/agent.mjs')] },
  },
};

/** `startedAt` is when it had its conversation, and `endedAt` is after its commit. */
export interface TimedRun extends RunView {
  startedAt: number;
  endedAt: number;
}

/** A real room in this process, with one knot that watches `strands/`. */
export class BenchRig {
  readonly runs: TimedRun[] = [];
  #view: ActiveRig | undefined;
  #startedAt = 0;

  private constructor(
    readonly room: RoomClient,
    private readonly project: Project,
  ) {
    room.watchRoom(({ rig }) => (this.#view = rig?.active));
    room.watchNews((news) => news.type === 'rig' && this.#hear(news.news));
  }

  /** Makes the project a repository, and resolves once every strand has been looked at. */
  static async start(
    project: Project,
    { isVersioned }: { isVersioned: boolean },
  ): Promise<BenchRig> {
    const keys = `agent-profile-ref: plain\nstrand-dir: strands\ngit-versioned: ${isVersioned}`;
    project.write('rig/main-loom/check.md', `---\nname: check\n${keys}\n---\nCheck it.\n`);
    project.write('rig/profiles/plain.md', '---\nname: plain\n---\nYou are careful.\n');
    project.commit();
    const room = await openRoom({ ...project.options, setting: (key) => SETTINGS[key], hostRig });
    const rig = new BenchRig(room, project);
    await room.run({ type: 'loadRig' });
    const { token } = await rig.until((view) => view.consent);
    await room.run({ type: 'enableRig', consent: token });
    await rig.until((view) => view.isIdle);
    return rig;
  }

  async until<Value>(read: (view: ActiveRig) => Value | false | undefined): Promise<Value> {
    for (;;) {
      const value = this.#view && read(this.#view);
      if (value) {
        return value;
      }
      await sleep(POLL_MS);
    }
  }

  /** Saves a strand, and answers with its run. */
  async save(name: string): Promise<TimedRun> {
    const count = this.runs.length;
    this.project.write(`strands/${name}`, `Save ${count}\n`);
    const run = await this.until(() => this.runs[count]);
    if (run.outcome !== 'completed' || run.committed?.error !== undefined) {
      throw new Error(`The run of ${name} failed: ${run.detail ?? run.committed?.error ?? ''}`);
    }
    return run;
  }

  async remove(): Promise<void> {
    await this.room.close();
    this.project.remove();
  }

  #hear(news: RigNews): void {
    if (news.type === 'runStarted') {
      this.#startedAt = performance.now();
    } else if (news.type === 'runEnded') {
      this.runs.push({ ...news.run, startedAt: this.#startedAt, endedAt: performance.now() });
    }
  }
}
