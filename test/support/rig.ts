import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import type { RigNews, RunView } from '../../src/room/rig/views';
import { Workshop } from './files';
import { Chat, until, viewOf } from './room';

/** The file of a knot or a profile. */
export function markdown(keys: Record<string, string | number>, body: string): string {
  const pairs = Object.entries(keys).map(([key, value]) => `${key}: ${value}`);
  return ['---', ...pairs, '---', '', body, ''].join('\n');
}

/** The lines of its body are steps of the scripted agent, of which those after `end` do not run. */
export function knot(name: string, strandDir: string, steps: string[], keys = {}) {
  const all = { name, 'agent-profile-ref': 'plain', 'strand-dir': `"${strandDir}"`, ...keys };
  return { [`rig/main-loom/${name}.md`]: markdown(all, [...steps, 'end end_turn'].join('\n')) };
}

export function profile(keys = {}, ref = 'plain') {
  return { [`rig/profiles/${ref}.md`]: markdown({ name: ref, ...keys }, 'think You are careful.') };
}

/** A folder with a rig, whose runs may do anything unasked. */
export class RigShop extends Workshop {
  readonly news: RigNews[] = [];

  constructor(files: Record<string, string | Buffer>) {
    super({ ...profile(), ...files });
    this.site.settings['quipu.rig.retrySeconds'] = 0;
  }

  get rig() {
    return viewOf(this.room).rig.active;
  }

  /** Those that have ended since it was made, oldest first. */
  get runs(): RunView[] {
    return this.news.flatMap((news) => (news.type === 'runEnded' ? [news.run] : []));
  }

  /** Opens the room and its rig, which starts only if it was enabled before. */
  async load(): Promise<this> {
    this.room = await this.site.open();
    this.room.watchNews((news) => news.type === 'rig' && this.news.push(news.news));
    await this.room.run({ type: 'loadRig' });
    return this;
  }

  async start(): Promise<this> {
    await this.load();
    await this.room.run({ type: 'enableRig', consent: this.rig.consent?.token });
    return this;
  }

  /** What changes then stays in the queue, and starts no agent. */
  async startPaused(): Promise<this> {
    await this.load();
    await this.pause(true);
    await this.room.run({ type: 'enableRig', consent: this.rig.consent?.token });
    return this;
  }

  async pause(isPaused: boolean): Promise<void> {
    await this.room.run({ type: 'pauseRig', isPaused });
  }

  /** Waits for the queue to hold just these, each as "knot Kind file". */
  async expectQueue(...entries: string[]): Promise<void> {
    const nameOf = (file: string) => path.relative(this.site.folder, file).replaceAll('\\', '/');
    await expect
      .poll(() => this.rig.queue.map(({ knot, kind, file }) => `${knot} ${kind} ${nameOf(file)}`))
      .toEqual(entries);
  }

  /** The conversation of the run that is under way, once it has one. */
  async running(): Promise<Chat> {
    return Chat.watch(this.room, await until(() => this.rig.queue[0]?.scope));
  }

  messages(type: 'warning' | 'cycle'): string[] {
    return this.news.flatMap((news) => (news.type === type ? [news.message] : []));
  }

  /** Waits for that many runs to have ended, and for the rig to have no more to do. */
  async afterRuns(count: number): Promise<RunView[]> {
    await until(() => this.runs.length >= count && this.rig.isIdle);
    return this.runs;
  }

  tieOff(name: string): string {
    return this.read(`rig/tie-offs/main-loom/tie-off-${name}.md`);
  }

  /** The events of a log, each as its name and its fields. */
  log(name = 'rig/tie-offs/main-loom/.loom-log'): [string, Record<string, unknown>][] {
    const file = this.site.file(name);
    const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
    return lines.flatMap((line) => Object.entries(JSON.parse(line)));
  }
}
